import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratchFolder } from "./bot.ts";

export const recorded = (name) => join(import.meta.dirname, `fixtures/sessions/${name}.jsonl`);

const call = (name, input, id = "call") => ({
  type: "assistant",
  message: { content: [{ type: "tool_use", id, name, input }] },
});

/** Rows as Claude Code writes them, less the fields that nothing reads. */
export const row = {
  prompt: (content, fields = {}) => ({ type: "user", message: { content }, ...fields }),
  answer: (text) => ({ type: "assistant", message: { content: [{ type: "text", text }] } }),
  call,
  shell: (command) => call("Bash", { command }),
  edit: () => call("Write", { file_path: "a.txt", content: "a" }),
  result: (content, id = "call") => ({
    type: "user",
    message: { content: [{ type: "tool_result", tool_use_id: id, content }] },
  }),
};

export function makeTranscript(...rows) {
  const transcript = join(scratchFolder(), "it's a session.jsonl");
  const text = (some) => some.map((each) => `${JSON.stringify(each)}\n`).join("");
  writeFileSync(transcript, text(rows));
  return {
    source: { client: "claude" as const, session: "one", transcript },
    add: (...more) => appendFileSync(transcript, text(more)),
    replace: (...others) => writeFileSync(transcript, text(others)),
  };
}
