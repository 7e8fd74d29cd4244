import * as z from "zod/mini";
import { type Bot, escalate, pathFrom, stateFile } from "../../src/monitor-api.ts";
import { measure } from "./measure.ts";
import type { Options } from "./options.ts";

/** The readings that the operator has been told are bad. */
const told = stateFile("disk.json", z.array(z.string()), [], { memoryFallback: true });

/** Measures each disk, and tells the operator what has changed in one message. */
export async function probeDisks(bot: Bot, options: Options): Promise<string> {
  const paths = new Set(options.paths.map((path) => pathFrom(bot.root, path)));
  const readings = measure([...paths], options);
  const bad = new Set(told.read(bot));
  const news = readings.flatMap(({ id, level, alert, recovery }) => {
    if (level === "bad" && !bad.has(id) && bad.add(id)) return alert;
    return level === "good" && bad.delete(id) ? recovery : [];
  });
  if (news.length > 0) await escalate(bot, news.join("\n"));
  told.write(
    bot,
    [...bad].filter((id) => paths.has(id.replace(/^\w+:/, ""))),
  );
  return readings.flatMap(({ figure }) => figure ?? []).join(" · ");
}
