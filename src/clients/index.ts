import type { ClientName } from "../settings/names.ts";
import { claude } from "./claude/index.ts";
import type { Client } from "./client.ts";
import { codex } from "./codex/index.ts";

/**
 * Every client. Other code asks this table and never compares a client's name. The one exception is the sh launcher,
 * scripts/opsbot-core, which answers the gate without Node and so cannot read it.
 */
export const CLIENTS: Record<ClientName, Client> = { claude, codex };
