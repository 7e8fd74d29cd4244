import { rmSync } from "node:fs";
import * as z from "zod/mini";
import { DAY, MINUTE, readJsonFile, shortHash, writeJsonFile } from "../../../src/monitor-api.ts";
import type { ReviewComment } from "../contracts.ts";
import type { Loop } from "../loop.ts";
import { hostFile } from "../run/host-state.ts";

const FIRST_PAUSE = 15 * MINUTE;
const LONGEST_PAUSE = 7 * DAY;

const Failed = z.object({ batch: z.string(), tries: z.number(), at: z.number() });

/** Spaces out the tries at one set of comments, since each costs an agent's run. Use it under the pull request's lock. */
export function backOff(loop: Loop, pr: number, comments: readonly ReviewComment[]) {
  const file = hostFile(loop, `pr-${pr}.json`);
  const batch = shortHash(JSON.stringify(comments.map(({ id, body }) => [id, body])));
  const stored = readJsonFile(file, Failed);
  const { tries, at } = stored?.batch === batch ? stored : { tries: 0, at: 0 };
  const pause = Math.min(FIRST_PAUSE * 4 ** (tries - 1), LONGEST_PAUSE);
  const elapsed = Date.now() - at;
  return {
    /** A clock that was set back ends the pause. */
    wait: elapsed < 0 ? 0 : Math.max(0, pause - elapsed),
    /** Before the work, so that a try which hangs or is killed counts too. */
    count: () => writeJsonFile(file, { batch, tries: tries + 1, at: Date.now() }),
    clear: () => rmSync(file, { force: true }),
  };
}
