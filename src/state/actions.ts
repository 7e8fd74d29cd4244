import { renameSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { appendLines, linesBackwards, statIfPresent } from "../system/files/files.ts";
import type { Repo } from "../system/git/repo.ts";
import { parseJson } from "../system/json.ts";
import { pauseSchema } from "./pause.ts";
import { stepSchema } from "./recovery.ts";

/** A full file becomes `<name>.1` and displaces the one before, so a log keeps between once and twice this much. */
export const LOG_BYTES = 1 << 20;

const nudgeSchema = z.object({ at: z.number(), kind: z.enum(["nudge", "wake", "restart"]) });

export type LoggedNudge = z.output<typeof nudgeSchema>;

/** Every prompt that was typed, and every start of the agent that was tried. */
export const nudgeLog = actionLog("history/nudges.jsonl", nudgeSchema);

/** Each pause as it was set, and again if it was ended early. It is apart so that a flood of wakes displaces none. */
export const pauseLog = actionLog("history/pauses.jsonl", pauseSchema);

/** Each stop by the day's budget, and again if it was ended early. */
export const budgetStopLog = actionLog("history/budget.jsonl", z.object({ since: z.number(), until: z.number() }));

/** Each step against a stall, and what came of it. */
export const recoveryLog = actionLog("history/recovery.jsonl", stepSchema);

/** Each command from chat, with who sent it and whether it was run. */
export const chatLog = actionLog(
  "history/chat.jsonl",
  z.object({ at: z.number(), from: z.string(), command: z.string(), text: z.string(), outcome: z.string() }),
);

function actionLog<T>(name: string, schema: z.ZodMiniType<T>) {
  return {
    add(repo: Repo, entry: T): void {
      if (repo.readOnly) return;
      const path = join(repo.stateDir, name);
      try {
        if ((statIfPresent(path)?.size ?? 0) >= LOG_BYTES) renameSync(path, `${path}.1`);
        appendLines(path, [JSON.stringify(entry)]);
      } catch {
        // No decision rests on these lines, so the action matters more than its record.
      }
    },
    /** Newest first, passing over torn lines. */
    *backwards(repo: Repo): Generator<T> {
      for (const file of [name, `${name}.1`]) {
        for (const line of linesBackwards(join(repo.stateDir, file))) {
          const parsed = schema.safeParse(parseJson(line));
          if (parsed.success) yield parsed.data;
        }
      }
    },
  };
}
