import * as z from "zod/mini";
import { type Bot, escalate, stateFile } from "../../../src/monitor-api.ts";

/** How many of the loop's turns in a row could not be counted. */
const streak = stateFile("review-faults.json", z.number(), 0);
const FAULTS_BEFORE_ALERT = 3;

/** Nobody sees the loop's terminal, so the operator is told, once, when its Stop hook keeps failing. */
export async function noteFault(bot: Bot, fault: string | undefined): Promise<void> {
  const before = streak.read(bot);
  if (fault && before === FAULTS_BEFORE_ALERT - 1)
    await escalate(bot, `The agent's work is not being reviewed: ${fault}`);
  if (fault || before > 0) streak.write(bot, fault ? before + 1 : 0);
}
