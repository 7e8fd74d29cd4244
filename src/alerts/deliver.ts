import { join } from "node:path";
import type { Script } from "../scripts/find.ts";
import { runScript } from "../scripts/run.ts";
import { alerts, type Message } from "../state/alerts.ts";
import type { Bot } from "../state/bot/open.ts";
import { withoutSecrets } from "../state/bot/redaction.ts";
import { requestRun } from "../state/flags.ts";
import { latestPause, pauseEndsAt } from "../state/pause.ts";
import { withFileLock } from "../system/files/file-lock.ts";
import { SECOND } from "../system/time.ts";
import { channelsOf, keepChannels } from "./kept-channels.ts";
import { type Attempt, dueAt, PERMANENT_FAILURE, sendable, settle, textFor, withAttempt } from "./outbox.ts";

/** After this a script is offered no further message in one run, so that a run has a time limit. */
export const RUN_LIMIT = 30 * SECOND;

/** Offers every waiting message to every script that has not taken it, backoff or not. The scripts run side by side. */
export async function deliverAll(bot: Bot): Promise<Attempt[]> {
  const runs = keepChannels(bot).map((script) => deliverThrough(bot, script, "all"));
  return (await Promise.all(runs)).flatMap((attempts) => attempts ?? []);
}

/** `{ awaited }` is like `due`, but after a failure only the message with that id is still offered. */
type Selection = "all" | "due" | { awaited: number };

/** Offers one script its messages, oldest first. Gives undefined when another process is doing that. */
export function deliverThrough(bot: Bot, script: Script, which: Selection): Promise<Attempt[] | undefined> {
  return withFileLock(join(bot.stateDir, "sending", script.name), async () => {
    const attempts: Attempt[] = [];
    for (const started = performance.now(); performance.now() - started < RUN_LIMIT; ) {
      const now = bot.now();
      const dueBy = which === "all" ? Number.MAX_VALUE : now;
      const only = typeof which === "object" && attempts.some(({ failure }) => failure) ? which.awaited : undefined;
      const message = sendable(alerts.read(bot), now < pauseEndsAt(latestPause.read(bot))).find(
        (each) =>
          each.id === (only ?? each.id) &&
          dueAt(each, script.name, now) <= dueBy &&
          !attempts.some((tried) => tried.message.id === each.id),
      );
      if (!message) break;
      const attempt = {
        message,
        script: script.name,
        failure: await send(bot, script, { ...message, text: textFor(message, script.name) }),
      };
      const scripts = channelsOf(bot).map(({ name }) => name);
      await alerts.update(bot, (before) => settle(withAttempt(before, attempt, bot.now()), scripts, bot.now()));
      attempts.push(attempt);
    }
    return attempts;
  });
}

type Outgoing = Pick<Message, "incident" | "cause" | "text" | "to" | "choices"> & { event: Message["event"] | "test" };

/** Runs one escalation script on one message, and gives its failure, if any. */
export async function send(
  bot: Bot,
  script: Script,
  { event, incident, cause, text, to, choices = [] }: Outgoing,
): Promise<Attempt["failure"]> {
  const env = {
    OPSBOT_EVENT: event,
    OPSBOT_INCIDENT: incident,
    OPSBOT_CAUSE: cause,
    OPSBOT_CHANNEL: to?.channel ?? "",
    OPSBOT_CONVERSATION: to?.conversation ?? "",
    OPSBOT_THREAD: to?.thread ?? "",
    OPSBOT_CHOICES: choices.join("\n"),
  };
  const { ok, error, ending } = await runScript(bot, script, {
    input: `${withoutSecrets(bot, text)}\n`,
    env,
    leavesChildrenRunning: true,
  });
  return ok ? undefined : { error, permanent: ending.kind === "exit" && ending.code === PERMANENT_FAILURE };
}

/** Offers one escalation script the messages that are due, as its sender unit does. */
export async function sendDue(bot: Bot, name: string): Promise<Attempt[]> {
  const script = channelsOf(bot).find((each) => each.name === name);
  const attempts = script && (await deliverThrough(bot, script, "due"));
  // The watchdog arms the retry, and sends what was queued while this ran.
  if (attempts) requestRun(bot, "watchdog");
  return attempts ?? [];
}
