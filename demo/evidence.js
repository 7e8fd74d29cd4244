// What the story checks its claims against: the files and the output that an operator would look at.
import { say, until } from "./narrate.js";

/** A function that shows the messages which have reached the operator since its last call. */
export function pagerReader(bot) {
  let shown = 0;
  return () => {
    const pages = bot.pages();
    for (const { text } of pages.slice(shown)) say("pager", text);
    shown = pages.length;
  };
}

export function alerts(bot) {
  return bot.pages().filter(({ event }) => event === "alert").length;
}

export function logged(bot, outcome) {
  return bot.log("cycle").filter((line) => line.outcome === outcome).length;
}

export function openOutages(bot) {
  const lines = bot.log("outages");
  const ended = new Set(lines.filter((line) => line.ended).map((line) => line.started));
  return lines.filter((line) => !ended.has(line.started)).length;
}

/** The checks that ran while the agent was left alone. */
export function checks(bot) {
  return bot.log("cycle").filter(({ by }) => by === "unit");
}

export async function watchdogRuns(count, bot, supervisor) {
  const seen = new Set();
  await until("the watchdog runs again", async () => seen.add(await supervisor.lastWatch(bot)).size > count);
}

/** The text of the units that an install would write. */
export async function unitLines(bot) {
  const { code, stdout, output } = await bot.cli("infra install --dry-run --json");
  if (code !== 0) throw new Error(output);
  return JSON.parse(stdout).changes.flatMap(({ diff }) => diff.map((line) => line.replace(/^\+ ?/, "")));
}
