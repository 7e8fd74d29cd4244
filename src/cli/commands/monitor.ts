import { MONITORS } from "../../../monitors/index.ts";
import { command } from "../../command.ts";
import { monitorShellCode } from "../../infra/running/monitor-exec.ts";
import { addMonitor, findMonitor, listMonitors, removeMonitor } from "../../operator/monitors.ts";
import { optionsOf } from "../../settings/options.ts";
import { Fault } from "../../system/fault.ts";
import { commandLine } from "../../system/launcher/command-line.ts";
import { oneLine } from "../../system/text.ts";
import { columns } from "../style.ts";

export const commands = [
  command({
    name: "monitor list",
    summary: "List the bundled monitors, and the bot's own",
    example: "monitor list",
    async run(call) {
      const all = listMonitors(await call.repo(), MONITORS);
      const rows = all.map(({ name, added, span, summary }) => [
        oneLine(name),
        added ? "added" : "-",
        span ? `every ${oneLine(span)}` : "watcher",
        summary,
      ]);
      return { text: columns(rows).join("\n"), json: all };
    },
  }),
  command({
    name: "monitor add",
    summary: "Add a bundled monitor; a probe may be given its period, as NAME@5m",
    args: ["NAME"],
    example: "monitor add disk@15m",
    exits: "0 done · 1 a script of yours has that name",
    async run({ args: [wanted = ""], ...call }) {
      const repo = await call.repo();
      const { monitor, file } = addMonitor(repo, MONITORS, wanted);
      const more = (await monitor.added?.(repo)) ?? [];
      const lines = [
        `added ${file}`,
        ...more,
        monitor.setup,
        `Commit it, then run: ${commandLine(repo, "infra install")}`,
      ];
      return { text: lines.filter(Boolean).join("\n"), json: { name: monitor.name, file } };
    },
  }),
  command({
    name: "monitor remove",
    summary: "Remove a bundled monitor",
    args: ["NAME"],
    example: "monitor remove disk",
    exits: "0 done · 1 it was not added, or was edited",
    async run({ args: [wanted = ""], ...call }) {
      const repo = await call.repo();
      const { monitor, files } = removeMonitor(repo, MONITORS, wanted);
      const more = (await monitor.removed?.(repo)) ?? [];
      const lines = [
        `removed ${files.join(", ")}`,
        ...more,
        `Commit that, then run: ${commandLine(repo, "infra install")}`,
      ];
      return { text: lines.join("\n"), json: { files } };
    },
  }),
  command({
    name: "monitor run",
    summary: "Run a bundled monitor in the foreground, as its script does",
    args: ["NAME"],
    example: "monitor run disk",
    exits: "0 it did its job · 1 it could not",
    async run({ args: [name = ""], ...call }) {
      const bot = await call.botOrLastGood();
      const monitor = findMonitor(MONITORS, name);
      const result = await monitor.run(bot, optionsOf(bot.settings, name, await monitor.options()));
      return { text: result, json: { name, result } };
    },
  }),
  command({
    name: "monitor exec",
    summary: "Run a file of monitor.d/ as its unit does",
    args: ["FILE"],
    example: "monitor exec disk@5m",
    exits: "the script's own",
    internal: true,
    async run(call) {
      // The reply holds secrets, so only the launcher, which evaluates it, may have it.
      if (!process.env.OPSBOT_EVAL) throw new Fault("unusable", "Run it as: opsbot-core [-C DIR] monitor exec FILE");
      const { code, warnings } = monitorShellCode(await call.botOrLastGood(), call.args[0] ?? "");
      return { text: code, json: null, warnings };
    },
  }),
];
