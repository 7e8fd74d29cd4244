import { answerApproval } from "../../agent/approvals/answer.ts";
import { explainFailure } from "../../scripts/failure.ts";
import { waitingApprovals } from "../../state/approvals.ts";
import type { Bot } from "../../state/bot/open.ts";
import { deposits } from "../../state/inbox.ts";
import { Fault } from "../../system/fault.ts";
import { launcher } from "../../system/package.ts";
import { runChild } from "../../system/process/child.ts";
import { count } from "../../system/text.ts";
import { MINUTE } from "../../system/time.ts";
import { type ChatCommand, HELP } from "./commands.ts";

export interface Ran {
  /** False where the CLI would not exit 0. */
  ok: boolean;
  answer: string;
}

/** Longer than any wait of `restart`, the slowest of them. */
const TIME_LIMIT = 10 * MINUTE;

export async function runCommand(bot: Bot, command: ChatCommand, by: string): Promise<Ran> {
  if (command.name === "help") return { ok: true, answer: HELP };
  if (command.name === "pause") return runCli(bot, [...command.words, `--reason=asked by ${by}`]);
  if (command.name === "items") return withInbox(bot, await runCli(bot, command.words));
  if ("words" in command) return runCli(bot, command.words);
  const { name: verdict, code, more: words } = command;
  if (code === undefined) return { ok: false, answer: askForCode(bot, verdict) };
  try {
    return { ok: true, answer: await answerApproval(bot, { code, verdict, words, by, via: "chat" }) };
  } catch (error) {
    if (error instanceof Fault) return { ok: false, answer: error.message };
    throw error;
  }
}

/** In a process of its own, so that a watcher stays small and is not held up by a command that hangs. */
async function runCli(bot: Bot, words: readonly string[]): Promise<Ran> {
  const options = { cwd: bot.root, env: process.env, timeout: TIME_LIMIT };
  const { ok, ending, stdout, stderr } = await runChild(launcher, ["-C", bot.root, ...words], options);
  const said = [stdout.trimEnd(), stderr.replace(/^opsbot-core: /, "").trim()].filter(Boolean).join("\n");
  if (ending.kind === "exit" && (ok || said)) return { ok, answer: said || "(blank)" };
  return { ok: false, answer: `${words[0]} failed: ${explainFailure(launcher, ending, stderr)}` };
}

/** A message that was kept during a pause is in no list yet, and would seem lost. */
function withInbox(bot: Bot, { ok, answer }: Ran): Ran {
  const waiting = deposits(bot).reduce((sum, { items = 1 }) => sum + items, 0);
  return { ok, answer: waiting > 0 ? `${answer}\n${count(waiting, "item")} in the inbox, for the next check` : answer };
}

/** Even a single waiting request is not assumed, since it may not be the one that the operator has read. */
function askForCode(bot: Bot, verdict: string): string {
  const waiting = waitingApprovals(bot).map(({ code, tool }) => `${code} (${tool})`);
  return waiting.length > 0 ? `Send "${verdict} CODE". Waiting: ${waiting.join(", ")}.` : "No request is waiting.";
}
