import * as z from "zod/mini";
import { type Bot, conditionFile, pathFrom } from "../../src/monitor-api.ts";
import { measure } from "./measure.ts";
import type { Options } from "./options.ts";

/** The ids of the readings that were reported as bad. */
const conditions = conditionFile("disk.json", z.string());

/** Measures each disk, and tells the operator what has changed in one message. */
export async function probeDisks(bot: Bot, options: Options): Promise<string> {
  const paths = new Set(options.paths.map((path) => pathFrom(bot.root, path)));
  const readings = measure([...paths], options);
  const noLongerChecked = conditions.reported(bot).filter((id) => !paths.has(id.replace(/^\w+:/, "")));
  await conditions.report(bot, [
    ...readings
      .filter(({ level }) => level !== "marginal")
      .map(({ id, level, alert, recovery }) => ({
        condition: id,
        isBad: level === "bad",
        text: level === "bad" ? alert : recovery,
      })),
    ...noLongerChecked.map((condition) => ({ condition, isBad: false })),
  ]);
  return readings.flatMap(({ figure }) => figure ?? []).join(" · ");
}
