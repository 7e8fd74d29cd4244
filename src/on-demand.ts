// Between them these need most of the core, which a hook that imports index.ts has no time to load.

import type { escalate as escalateNow } from "./alerts/escalate.ts";
import type { runHeadless as runHeadlessNow } from "./clients/headless.ts";
import type { wake as wakeNow } from "./liveness/nudge/act.ts";
import type { emit as emitNow, emitRedacted as emitRedactedNow } from "./loop/items/emit.ts";
import type { readStatus as readStatusNow } from "./operator/status/status.ts";

export const escalate: typeof escalateNow = async (...args) => (await import("./alerts/escalate.ts")).escalate(...args);
export const wake: typeof wakeNow = async (...args) => (await import("./liveness/nudge/act.ts")).wake(...args);
export const emit: typeof emitNow = async (...args) => (await import("./loop/items/emit.ts")).emit(...args);
export const emitRedacted: typeof emitRedactedNow = async (...args) =>
  (await import("./loop/items/emit.ts")).emitRedacted(...args);
export const readStatus: typeof readStatusNow = async (...args) =>
  (await import("./operator/status/status.ts")).readStatus(...args);
export const runHeadless: typeof runHeadlessNow = async (...args) =>
  (await import("./clients/headless.ts")).runHeadless(...args);
