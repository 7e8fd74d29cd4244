import { command } from "../../command.ts";
import { type JournalEntry, journalOf } from "../../operator/journal.ts";
import { commandLine } from "../../system/launcher/command-line.ts";
import { stamp } from "../../system/time.ts";
import { print } from "../output.ts";
import { asCount } from "../values.ts";

export const commands = [
  command({
    name: "journal",
    earlierName: "logs",
    summary: "Show the journal of this bot's units",
    flags: {
      follow: { short: "f", help: "go on showing new lines; with --json, one object a line" },
      lines: { short: "n", value: "N", help: "how many past lines (default: 100)" },
    },
    example: "journal -f",
    async run({ flags, json, ...call }) {
      const query = { lines: asCount("--lines", flags.lines ?? "100"), follow: flags.follow === true };
      const bot = await call.botOrLastGood();
      // The Swedish locale writes dates as YYYY-MM-DD.
      const clock = new Intl.DateTimeFormat("sv", {
        timeZone: bot.settings.timezone,
        dateStyle: "short",
        timeStyle: "medium",
      });
      const asLine = ({ at, source, message }: JournalEntry) =>
        `${clock.format(at)} ${source}: ${message.replaceAll("\n", "\n    ")}`;
      const asJson = (entry: JournalEntry) => ({ ...entry, at: stamp(entry.at) });

      const entries: JournalEntry[] = [];
      for await (const entry of journalOf(bot, query)) {
        if (query.follow) print(json ? JSON.stringify(asJson(entry)) : asLine(entry));
        else entries.push(entry);
      }
      const nothing = `The journal has nothing from this bot that you may read. See: ${commandLine(bot, "infra status")}`;
      return {
        text: entries.map(asLine).join("\n"),
        json: entries.map(asJson),
        warnings: entries.length === 0 && query.lines > 0 && !query.follow ? [nothing] : [],
      };
    },
  }),
];
