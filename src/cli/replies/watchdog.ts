import { watchdog } from "../../liveness/watchdog.ts";
import type { Message } from "../../state/alerts.ts";
import type { Bot } from "../../state/bot.ts";
import { duration } from "../../system/time.ts";
import type { Reply } from "../command.ts";

export async function watchdogReply(bot: Bot): Promise<Reply> {
  const { facts, alerts, opened, closed } = await watchdog(bot);
  const untold = alerts.outbox.filter(
    ({ deliveries }) => !Object.values(deliveries).some(({ state }) => state === "sent"),
  );
  const lines = [
    ...closed.map(({ title }) => `over · ${title}`),
    ...alerts.open.map(({ title, detail }) => `incident · ${title} · ${detail}`),
    ...(bot.readOnly ? untold.map(({ text }) => `would send:\n${text}`) : alerts.outbox.flatMap(failures)),
  ];
  const last = facts.last
    ? `the last cycle was ${duration(bot.now() - facts.last.at)} ago`
    : "there has been no cycle yet";
  return {
    text: lines.join("\n") || `ok · ${last}`,
    json: { opened: opened.map(({ id }) => id), closed: closed.map(({ id }) => id), undelivered: untold.length },
    exit: untold.length > 0 && !bot.readOnly ? "refused" : "done",
  };
}

function failures({ deliveries }: Message): string[] {
  const entries = Object.entries(deliveries);
  if (entries.length === 0) return ["not told · no script in opsbot.d/escalate.d/ has taken the message"];
  return entries.flatMap(([name, delivery]) =>
    delivery.state === "sent" ? [] : `not told · ${name} · ${delivery.error}`,
  );
}
