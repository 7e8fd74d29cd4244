import { type Bot, emitRedacted, oneLine, shortHash, stamp } from "../../src/monitor-api.ts";
import { tellFailures } from "./bot/failures.ts";
import { type Polled, poll } from "./bot/poll.ts";
import type { Options } from "./options.ts";

/** Runs the loop file once. Pull requests become items, and the operator hears when a failure begins or ends. */
export async function probeLoop(bot: Bot, options: Options): Promise<string> {
  const { results, crash } = await poll(bot, options);
  const items = results.flatMap(itemsOf).map((item) => ({ ...item, at: stamp(bot.now()), from: "fix" }));
  await tellFailures(bot, results, crash);
  if (items.length > 0) await emitRedacted(bot, items, { source: "fix" });
  const lines = results.map(({ status, loop, summary }) => oneLine(`${status} · ${loop} · ${summary}`, 1000));
  return [...lines, ...(crash ? [`error · ${crash}`] : [])].join("\n");
}

/** Every result about a pull request reports it, so one whose run was cut short is reported by the next. */
function itemsOf({ status, loop, summary, pr, comments = [] }: Polled): { key: string; text: string; url: string }[] {
  if (!pr) return [];
  const { url, number, title } = pr;
  const opened = { key: `fix:opened:${url}`, text: `The loop ${loop} opened pull request #${number}: ${title}`, url };
  if (status !== "comments-applied") return [opened];
  const text = `The loop ${loop} applied review comments to pull request #${number}: ${summary}`;
  return [opened, { key: `fix:comments:${url}:${shortHash(comments.join(" "))}`, text, url }];
}
