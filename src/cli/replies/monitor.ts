import { MONITORS } from "../../../monitors/index.ts";
import type { Reply } from "../../command.ts";
import { emitLines } from "../../loop/items/emit.ts";
import { addMonitor, findMonitor, removeMonitor, scriptsOf } from "../../operator/monitors.ts";
import { scriptsAt } from "../../scripts/find.ts";
import { optionsOf } from "../../settings/options.ts";
import type { Bot } from "../../state/bot/open.ts";
import { Fault } from "../../system/fault.ts";
import type { Repo } from "../../system/git/repo.ts";
import { commandLine } from "../../system/launcher/command-line.ts";
import { MAX_OUTPUT } from "../../system/process/child.ts";
import { count, oneLine } from "../../system/text.ts";
import { stamp } from "../../system/time.ts";
import { readInput } from "../input.ts";
import { columns } from "../style.ts";
import { described } from "./nudge.ts";

export async function emitReply(
  bot: Bot,
  { key, text }: { key?: string; text?: string },
  wake: boolean,
): Promise<Reply> {
  if ((key === undefined) !== (text === undefined) || (key === undefined && process.stdin.isTTY)) {
    throw new Fault("unusable", "Give both --key and --text, or NDJSON items on stdin.");
  }
  const lines =
    key === undefined
      ? await readInput(MAX_OUTPUT)
      : JSON.stringify({ key, at: stamp(bot.now()), from: process.env.OPSBOT_SCRIPT, text });
  const { stored, known, fault, nudged } = await emitLines(bot, lines, { wake });
  const facts = [
    `${count(stored, "item")} in the inbox`,
    known > 0 && `${known} seen before`,
    nudged && described(bot, nudged).text,
  ];
  const problem = key === undefined ? fault : fault?.replace(/^line 1 is malformed: /, "");
  return {
    text: facts.filter(Boolean).join(" · "),
    json: { stored, known, woken: nudged?.outcome === "prompted" },
    warnings: problem ? [`opsbot-core: Not stored: ${problem}.`] : [],
    exit: problem ? "unusable" : "done",
  };
}

export function listMonitors(repo: Repo): Reply {
  const bundled = MONITORS.map(({ name, span, summary }) => {
    const file = scriptsOf(repo, name)[0]?.name;
    return { name, bundled: true, added: file !== undefined, span: file ? file.split("@")[1] : span, summary };
  });
  const own = scriptsAt(repo.root, "monitor").flatMap((script) => {
    const [name = "", span] = script.name.split("@");
    return bundled.some((each) => each.name === name)
      ? []
      : { name, bundled: false, added: true, span, summary: "The bot's own" };
  });
  const all = [...bundled, ...own];
  const rows = all.map(({ name, added, span, summary }) => [
    oneLine(name),
    added ? "added" : "-",
    span ? `every ${oneLine(span)}` : "watcher",
    summary,
  ]);
  return { text: columns(rows).join("\n"), json: all };
}

export async function addReply(repo: Repo, wanted: string): Promise<Reply> {
  const { monitor, file } = addMonitor(repo, MONITORS, wanted);
  const more = (await monitor.added?.(repo)) ?? [];
  const lines = [`added ${file}`, ...more, monitor.setup, `Commit it, then run: ${commandLine(repo, "infra install")}`];
  return { text: lines.filter(Boolean).join("\n"), json: { name: monitor.name, file } };
}

export async function removeReply(repo: Repo, wanted: string): Promise<Reply> {
  const { monitor, files } = removeMonitor(repo, MONITORS, wanted);
  const more = (await monitor.removed?.(repo)) ?? [];
  const lines = [
    `removed ${files.join(", ")}`,
    ...more,
    `Commit that, then run: ${commandLine(repo, "infra install")}`,
  ];
  return { text: lines.join("\n"), json: { files } };
}

export async function runReply(bot: Bot, name: string): Promise<Reply> {
  const monitor = findMonitor(MONITORS, name);
  const result = await monitor.run(bot, optionsOf(bot.settings, name, await monitor.options()));
  return { text: result, json: { name, result } };
}
