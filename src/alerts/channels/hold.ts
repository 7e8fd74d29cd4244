import { createHash } from "node:crypto";
import * as z from "zod/mini";
import { stateFile } from "../../state/store/state-file.ts";
import type { Repo } from "../../system/git/repo.ts";
import { duration, HOUR } from "../../system/time.ts";
import { type Sent, sendNotice } from "./send.ts";
import type { Notice, Variables } from "./service.ts";
import { type Channel, serviceFor } from "./services.ts";

/** A wrong `Retry-After`, or a clock that stepped back, must not silence a channel for longer. */
const LONGEST_HOLD = HOUR;

/** Until when each destination asked to be left alone, by a digest of its secrets. */
const holds = stateFile("chat-holds.json", z.record(z.string(), z.number()), {});

/**
 * Sends, unless the service asked for a wait that outlasted an earlier run: the outbox comes back within seconds, and
 * services ban those who ignore them. Trouble with the state never keeps a message back.
 */
export async function sendUnlessHeld(repo: Repo, kind: Channel, notice: Notice, variables: Variables): Promise<Sent> {
  const { title, secrets } = serviceFor(kind, variables, notice);
  const destination = JSON.stringify([kind, ...secrets.map(({ name }) => variables[name])]);
  const key = createHash("sha256").update(destination).digest("hex").slice(0, 8);
  const wait = heldUntil(repo, key) - repo.now();
  if (wait > 0 && wait <= LONGEST_HOLD) {
    return { outcome: "passing", error: `${title} asked for a wait, of which ${duration(wait)} is left`, wait };
  }
  const sent = await sendNotice(kind, notice, variables);
  if (sent.outcome === "passing" && sent.wait) {
    const until = repo.now() + Math.min(sent.wait, LONGEST_HOLD);
    await holds.update(repo, (before) => ({ ...before, [key]: until })).catch(() => {});
  }
  return sent;
}

function heldUntil(repo: Repo, key: string): number {
  try {
    return holds.read(repo)[key] ?? 0;
  } catch {
    return 0;
  }
}
