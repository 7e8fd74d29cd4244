import * as z from "zod/mini";
import { type Bot, conditionFile } from "../../../src/monitor-api.ts";
import type { Polled } from "./poll.ts";

/** With no `loop`, it is the file as a whole that fails. With `pr`, it is the work on that one's comments. */
const failure = z.object({ loop: z.optional(z.string()), pr: z.optional(z.number()), status: z.string() });
type Failure = z.output<typeof failure>;

const conditions = conditionFile("fix.json", failure);

/** Tells the operator, in one message, of the failures that began and of those that ended. */
export async function tellFailures(bot: Bot, results: Polled[], crash: string | undefined): Promise<void> {
  const failing = results
    .filter(({ status }) => status === "error" || status === "fix-failed")
    .map(({ loop, pr, status, summary }) => failed({ loop, pr: pr?.number, status }, summary));
  if (crash) failing.push(failed({ status: "error" }, crash));

  const stillFails = ({ loop, pr, status }: Failure) =>
    failing.some(({ condition }) => condition.loop === loop && condition.pr === pr && condition.status === status);
  const ended = crash ? [] : conditions.reported(bot).filter((each) => !stillFails(each) && wasTried(each, results));
  await conditions.report(bot, [...failing, ...ended.map(recovered)]);
}

function failed(condition: Failure, summary: string) {
  return { condition, isBad: true, text: `${subject(condition)} is failing: ${summary}` };
}

function recovered(condition: Failure) {
  const what = condition.status === "error" ? "ends in an error" : "fails to fix";
  return { condition, isBad: false, text: `${subject(condition)} no longer ${what}.` };
}

/** Work that was skipped, or broke off, does not show that the agent can fix things again. */
function wasTried({ loop, pr, status }: Failure, results: Polled[]): boolean {
  const own = results.filter((result) => result.loop === loop);
  if (own.some((result) => result.status === "error" && (!result.pr || result.pr.number === pr))) return false;
  if (pr === undefined && status === "error") return true;
  return !own.some((result) => result.status === "skipped" && result.pr?.number === pr);
}

function subject({ loop, pr }: Failure): string {
  if (loop === undefined) return "The fix monitor's loop file";
  return pr === undefined ? `The loop ${loop}` : `On pull request #${pr}, the loop ${loop}`;
}
