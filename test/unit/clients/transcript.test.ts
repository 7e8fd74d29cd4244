import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { identifyTranscript, readTranscript } from "../../../src/clients/transcript.ts";
import { scratchFolder } from "../../support/bot.ts";
import { makeTranscript, recorded, row } from "../../support/transcript.ts";

const eventsIn = (client, path, offset = 0) => [...readTranscript(client, path, offset)].flatMap((each) => each.events);
const textsIn = (path) => eventsIn("claude", path).map((event) => "text" in event && event.text);

test.each(["claude", "codex"])("reads a real %s session that was resumed and compacted", (client) => {
  const events = eventsIn(client, recorded(`${client}-session`));
  expect(events.filter((event) => event.type !== "result" || event.failed)).toMatchObject([
    { type: "prompt", text: "Write a greeting.", automatic: false },
    { type: "call", kind: "edit", subject: "/home/ops/project/greet.txt", detail: expect.stringContaining("hello") },
    { type: "call", kind: "command", subject: "cat missing.txt" },
    { type: "result", text: expect.stringContaining("No such file") },
    { type: "answer", text: "I wrote greet.txt." },
    { type: "prompt", text: "不对，先提交。" },
    { type: "call", subject: expect.stringMatching(/^git add/) },
    { type: "note", text: expect.stringContaining("compacted") },
    { type: "answer", text: "Committed." },
    { type: "prompt", text: "Thanks." },
    { type: "answer", text: "You are welcome." },
  ]);
});

test.each(["claude", "codex"])("a real %s fork is a session of its own", (client) => {
  const [parent, fork] = ["session", "fork"].map((name) => identifyTranscript(recorded(`${client}-${name}`)));
  for (const each of [parent, fork]) expect(each).toMatchObject({ client, cwd: "/home/ops/project" });
  expect(fork?.session).not.toBe(parent?.session);
  const events = eventsIn(client, recorded(`${client}-fork`));
  expect([events[0], events.at(-2)]).toMatchObject([{ type: "note" }, { text: "Try another way." }]);
});

test.each([
  ["claude", "esc-in-tool", { type: "note", text: "The user interrupted." }],
  ["codex", "esc", { type: "note", text: "The user interrupted." }],
  ["claude", "429", { type: "note", text: expect.stringContaining("The turn failed") }],
  ["codex", "401", { type: "note", text: expect.stringContaining("401") }],
  ["claude", "finished", { type: "prompt", automatic: true }],
])("reads %s's %s", (client, name, event) => {
  expect(eventsIn(client, recorded(`${client}-${name}`))).toContainEqual(expect.objectContaining(event));
});

function copyOf(name, keep = (_line) => true, ...more) {
  const path = `${scratchFolder()}/copy.jsonl`;
  const lines = readFileSync(recorded(name), "utf8").trim().split("\n").filter(keep);
  writeFileSync(path, `${[...lines, ...more.map((each) => JSON.stringify(each))].join("\n")}\n`);
  return path;
}
const isOlder = (line) => !line.includes('"event_msg"') && !/"response_item".*\(trimmed\)/.test(line);

test("reads a rollout that has only response items, without what Codex injected", () => {
  const said = (...content) => ({ type: "response_item", payload: { type: "message", role: "user", content } });
  const shell = {
    type: "function_call",
    name: "shell",
    call_id: "c",
    arguments: '{"command":["bash","-lc","git push"]}',
  };
  const more = [
    said({ text: "<environment_context>…" }),
    said({ type: "input_image" }),
    { type: "response_item", payload: shell },
  ];
  const events = eventsIn("codex", copyOf("codex-session", isOlder, ...more));
  expect(events.filter((event) => event.type !== "result" || event.failed)).toMatchObject([
    { type: "prompt", text: "Write a greeting." },
    { type: "call", kind: "edit", subject: "greet.txt", detail: expect.stringContaining("hello") },
    { type: "call", kind: "command", subject: "cat missing.txt" },
    { type: "result", text: expect.stringContaining("No such file") },
    { type: "answer", text: "I wrote greet.txt." },
    { type: "prompt", text: "不对，先提交。" },
    { type: "call", subject: expect.stringMatching(/^git add/) },
    { type: "answer", text: "Done." },
    { type: "answer", text: "Committed." },
    { type: "prompt", text: "Thanks." },
    { type: "answer", text: "You are welcome." },
    { type: "prompt", text: "[image, not shown]" },
    { type: "call", kind: "command", subject: "git push" },
  ]);
});

test("another session's rows have no events, and are refused where they cannot be told apart", () => {
  const item = { type: "UserMessage", content: [{ text: "Foreign" }] };
  const foreign = {
    claude: { type: "user", sessionId: "other", message: { content: "Foreign" } },
    codex: { type: "event_msg", payload: { type: "item_completed", thread_id: "other", item } },
  };
  for (const [client, added] of Object.entries(foreign)) {
    const name = `${client}-session`;
    expect(eventsIn(client, copyOf(name, undefined, added))).toEqual(eventsIn(client, recorded(name)));
  }
  const second = { type: "session_meta", payload: { id: "other", cwd: "/" } };
  expect(() => eventsIn("codex", copyOf("codex-session", isOlder, second))).toThrow("holds a second session");
});

test("only what the user typed is a prompt", () => {
  const { source } = makeTranscript(
    row.prompt("a subagent's task", { isSidechain: true, sessionId: "one", cwd: "/" }),
    row.prompt("Stop hook feedback", { isMeta: true }),
    row.prompt("<command-name>/compact</command-name>"),
    row.prompt("<local-command-stdout>Compacted</local-command-stdout>"),
    { type: "attachment", attachment: { type: "hook_additional_context", content: ["user"] } },
    { type: "user", message: 7 },
    row.prompt(
      "<command-message>loop</command-message><command-name>/loop</command-name><command-args>Go.</command-args>",
    ),
    { type: "attachment", attachment: { type: "queued_command", prompt: "And this." } },
    row.prompt([{ type: "image" }, { type: "text", text: "See this." }]),
  );
  expect(textsIn(source.transcript)).toEqual(["/loop Go.", "And this.", "[image, not shown]\nSee this."]);
  expect(identifyTranscript(source.transcript)).toBeUndefined();
});

test("takes a BOM, CRLF, junk and rows longer than a block, and leaves a torn row for next time", () => {
  const path = makeTranscript().source.transcript;
  const [one, long, torn] = ["one", "长".repeat(300_000), "two"].map((text) => JSON.stringify(row.prompt(text)));
  writeFileSync(path, `\uFEFF${one}\r\n"user" junk\n${long}\n${torn?.slice(0, 20)}`);
  expect(textsIn(path)).toEqual(["one", "长".repeat(300_000)]);
  const end = [...readTranscript("claude", path, 0)].at(-1)?.end;
  expect(end).toBe(readFileSync(path).length - 20);
  appendFileSync(path, `${torn?.slice(20)}\n`);
  expect(eventsIn("claude", path, end)).toMatchObject([{ text: "two" }]);
});

test("passes over a row too long to hold", () => {
  const { source } = makeTranscript(row.prompt("x".repeat(33 << 20)), row.prompt("after"));
  expect(textsIn(source.transcript)).toEqual(["after"]);
});

test("a missing transcript is empty, and a folder is refused", () => {
  expect(textsIn(`${scratchFolder()}/none`)).toEqual([]);
  expect(() => identifyTranscript(scratchFolder())).toThrow("is not a file");
});
