import { expect, test } from "vitest";
import { parseCommand } from "../../../../src/operator/chat/commands.ts";

const parse = (text) => parseCommand(text, (word) => word === "K7F3Q");

test.each([
  ["status", { name: "status", words: ["status"] }],
  ["  Restart\n", { name: "restart", words: ["restart"] }],
  ["/items@ops_bot", { name: "items", words: ["items", "list"] }],
  ["pause", { name: "pause", words: ["pause"] }],
  ["Pause\u00a02H", { name: "pause", words: ["pause", "--for=2h"] }],
  ["/start", { name: "help" }],
  ["allow", { name: "allow" }],
  ["allow k7f3x", { name: "allow", code: "k7f3x" }],
  ["allow MERGEEVERYTHING 2", { name: "allow", code: "MERGEEVERYTHING", more: "2" }],
  ["deny K7F3Q not there,\nuse staging", { name: "deny", code: "K7F3Q", more: "not there,\nuse staging" }],
])("%j is a command", (text, command) => {
  expect(parse(text)).toEqual(command);
});

test.each([
  "restart nginx",
  "restart --fresh",
  "please restart",
  "status?",
  "status; restart",
  "status\nrestart",
  "pause\n2h",
  "pause deploys",
  "pause 2h --interrupt",
  "pause 2h;id",
  "$(restart)",
  "> allow K7F3Q",
  "[ops] allow K7F3Q",
  "The log says:\nallow K7F3Q",
  "allow me to explain",
  "allow version 2",
  "stop",
  "start",
  "constructor",
  "\u017ftatus",
])("%j is not", (text) => {
  expect(parse(text)).toBeUndefined();
});
