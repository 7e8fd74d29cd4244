import { setTimeout as sleep } from "node:timers/promises";
import { attach } from "../../runtime/attach.ts";
import { runtimeFor } from "../../runtime/index.ts";
import type { AgentView } from "../../runtime/runtime.ts";
import type { Bot } from "../../state/bot/open.ts";
import { requestRun } from "../../state/flags.ts";
import { SECOND } from "../../system/time.ts";
import { nudge } from "./act.ts";

/**
 * Takes a person to the agent, as it was just `seen`. If it waits for an answer of theirs, such as trust in the folder,
 * the loop goes on as soon as they have given it, and not only at the nudge's next look.
 */
export async function visit(bot: Bot, seen: AgentView): Promise<void> {
  const left = new AbortController();
  const waits = seen.state === "dialog" || seen.state === "launching";
  await Promise.all([attach(bot).finally(() => left.abort()), waits && nudgeOnceIdle(bot, left.signal)]);
  requestRun(bot, "nudge", "watchdog");
}

async function nudgeOnceIdle(bot: Bot, left: AbortSignal): Promise<void> {
  const runtime = await runtimeFor(bot);
  while (!left.aborted) {
    await sleep(SECOND);
    if ((await runtime.look()).state !== "idle") continue;
    const nudged = await nudge(bot);
    // Codex shows its empty prompt for a moment between two of its questions.
    if (nudged.outcome !== "held" || nudged.reason !== "dialog") return;
  }
}
