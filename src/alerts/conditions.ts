import * as z from "zod/mini";
import type { Bot } from "../state/bot/open.ts";
import { stateFile } from "../state/store/state-file.ts";
import { escalate } from "./escalate.ts";

/** How one condition stands now. */
export interface Observation<Condition> {
  condition: Condition;
  isBad: boolean;
  /** What the operator is told if that is a change. Without it, the change is only recorded. */
  text?: string;
}

/**
 * Tells the operator once when a condition turns bad, and once when it recovers. The state file `name` lists the
 * conditions that were reported as bad. Two conditions are the same if their JSON is.
 */
export function conditionFile<Condition>(name: string, schema: z.ZodMiniType<Condition>) {
  const file = stateFile(name, z.array(schema), [], { memoryFallback: true });
  const same = (one: Condition) => (other: Condition) => JSON.stringify(one) === JSON.stringify(other);
  return {
    reported: (bot: Bot) => file.read(bot),
    /** Sends all the changes in one message, and then records them. A condition that is not observed stays as it is. */
    async report(bot: Bot, observations: readonly Observation<Condition>[]): Promise<void> {
      const before = file.read(bot);
      const changes = observations.filter(({ condition, isBad }) => isBad !== before.some(same(condition)));
      const lines = changes.flatMap(({ text }) => text ?? []);
      if (lines.length > 0) await escalate(bot, lines.join("\n"));
      const unchanged = before.filter((each) => !changes.some(({ condition }) => same(each)(condition)));
      file.write(bot, [...unchanged, ...changes.filter(({ isBad }) => isBad).map(({ condition }) => condition)]);
    },
  };
}
