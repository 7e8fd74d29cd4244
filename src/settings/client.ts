import type { Settings } from "./schema.ts";

/** The client that the settings name, if any. */
export function clientIn({ runtime }: Settings): Settings["runtime"]["client"] {
  return runtime.client ?? runtime.restart?.kind;
}
