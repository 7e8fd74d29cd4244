import { createInterface } from "node:readline";
import { Fault } from "../system/fault.ts";
import { print } from "./output.ts";

/** Asks until `faultIn` has nothing against the answer. Enter alone takes the fallback. */
export type Ask = (
  question: string,
  fallback: string,
  faultIn: (answer: string) => string | undefined,
) => Promise<string>;

/** Holds a conversation on the terminal. Questions go to stderr, so that stdout is only the result. */
export async function converse<T>(conversation: (ask: Ask) => Promise<T>): Promise<T> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  // Unlike `question`, this keeps answers that were typed ahead.
  const lines = terminal[Symbol.asyncIterator]();
  const ask: Ask = async (question, fallback, faultIn) => {
    terminal.setPrompt(`${question} [${fallback}]: `);
    terminal.prompt();
    const line = await lines.next();
    if (line.done) {
      print("", 2);
      throw new Fault("refused", "Cancelled. Nothing was written.");
    }
    const answer = line.value.trim() || fallback;
    const fault = faultIn(answer);
    if (!fault) return answer;
    print(`  That ${fault}.`, 2);
    return ask(question, fallback, faultIn);
  };
  try {
    return await conversation(ask);
  } finally {
    terminal.close();
  }
}
