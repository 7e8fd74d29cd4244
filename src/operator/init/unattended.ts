import type { ClientName } from "../../settings/names.ts";

/** All that a bot needs with nobody there, by key path. `init --unattended` writes these over the template. */
export function unattendedSettings(client: ClientName): Record<string, unknown> {
  return {
    "runtime.client": client,
    "runtime.restart": { kind: client, args: [] },
    "runtime.allow_loop": true,
  };
}
