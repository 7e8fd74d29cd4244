import type { Client } from "../../agent/hooks/input.ts";
import { escalate } from "../../alerts/escalate.ts";
import type { Reply } from "../../command.ts";
import { start } from "../../liveness/nudge/start.ts";
import { pause, resume } from "../../liveness/pausing.ts";
import type { Bot } from "../../state/bot/open.ts";
import { describePause } from "../../state/pause.ts";
import { Fault } from "../../system/fault.ts";
import { stamp } from "../../system/time.ts";
import { readInput } from "../input.ts";
import { described } from "./nudge.ts";
import { attemptLine, NOBODY } from "./watchdog.ts";

export async function startReply(bot: Bot, client?: Client): Promise<Reply> {
  const { started, nudged } = await start(bot, client);
  if (started.outcome === "failed") throw new Fault("refused", `Cannot start the agent: ${started.detail}`);
  const { state, detail } = started.agent;
  if (state === "gone")
    throw new Fault("refused", `The agent left again at once: ${detail}. Check runtime.restart.args.`);
  if (state === "unreachable") throw new Fault("refused", `Cannot tell whether the agent runs: ${detail}`);
  const lines = [`${started.outcome === "started" ? "started" : "already there"} · ${detail}`];
  if (nudged) lines.push(described(bot, nudged).text);
  return { text: lines.join("\n"), json: { ...started, prompted: nudged?.outcome === "prompted" } };
}

export async function pauseReply(bot: Bot, span: number | undefined, reason: string): Promise<Reply> {
  const paused = await pause(bot, span, reason);
  const json = { paused: true, until: paused.until === null ? null : stamp(paused.until), reason };
  return { text: describePause(paused, bot.settings), json };
}

export async function resumeReply(bot: Bot): Promise<Reply> {
  const resumed = await resume(bot);
  return { text: resumed ? "resumed" : "it was not paused", json: { paused: false, resumed } };
}

export async function escalateReply(bot: Bot, words: string[], key: string | undefined): Promise<Reply> {
  const text = words.length > 0 ? words.join(" ") : await readInput(1 << 20);
  if (!text.trim())
    throw new Fault("unusable", "There is nothing to send. Give the message as an argument, or on stdin.");
  const { outcome, incident, attempts } = await escalate(bot, text, key);
  const lines = attempts.map(attemptLine);
  if (outcome === "repeat") lines.push("not sent · this key was used within the hour");
  if (outcome === "waiting") lines.push(attempts.length > 0 ? "the message is kept" : `${NOBODY}; it is kept`);
  return {
    text: lines.join("\n") || "told",
    json: { outcome, incident },
    exit: outcome === "waiting" ? "refused" : "done",
  };
}
