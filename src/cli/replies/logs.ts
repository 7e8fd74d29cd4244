import type { Reply } from "../../command.ts";
import { type Entry, journalOf, type Wanted } from "../../operator/logs.ts";
import type { Bot } from "../../state/bot/open.ts";
import { commandLine } from "../../system/launcher/command-line.ts";
import { stamp } from "../../system/time.ts";
import { print } from "../output.ts";

export async function logsReply(bot: Bot, wanted: Wanted, json: boolean): Promise<Reply> {
  // Swedish dates are ISO dates.
  const clock = new Intl.DateTimeFormat("sv", {
    timeZone: bot.settings.timezone,
    dateStyle: "short",
    timeStyle: "medium",
  });
  const asLine = ({ at, source, message }: Entry) =>
    `${clock.format(at)} ${source}: ${message.replaceAll("\n", "\n    ")}`;
  const asJson = (entry: Entry) => ({ ...entry, at: stamp(entry.at) });

  const entries: Entry[] = [];
  for await (const entry of journalOf(bot, wanted)) {
    if (wanted.follow) print(json ? JSON.stringify(asJson(entry)) : asLine(entry));
    else entries.push(entry);
  }
  const nothing = `The journal has nothing from this bot that you may read. See: ${commandLine(bot, "infra status")}`;
  return {
    text: entries.map(asLine).join("\n"),
    json: entries.map(asJson),
    warnings: entries.length === 0 && wanted.lines > 0 && !wanted.follow ? [nothing] : [],
  };
}
