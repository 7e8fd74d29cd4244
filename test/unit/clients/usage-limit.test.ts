import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { isFromPerson } from "../../../src/agent/hooks/events.ts";
import { readLimitScreen } from "../../../src/clients/usage-limit.ts";

const SCREENS = join(import.meta.dirname, "../../support/fixtures/screens");
const screen = (name) => readFileSync(join(SCREENS, name), "utf8");

test("none of the real clients' other screens shows a limit", () => {
  expect(readdirSync(SCREENS).filter((name) => readLimitScreen(screen(name)))).toEqual([]);
});

const MENU = "  What do you want to do?\n\n  ❯ 1. Stop and wait for\n       limit to reset\n    2. Switch models\n";

test.each([
  ["the menu in a narrow pane", MENU, "menu"],
  ["a permission dialog below a quoted menu", `${MENU}───\n Do you want to proceed?\n ❯ 1. Yes\n   2. No`, undefined],
  ["a dialog without numbers below a quoted menu", `${MENU}───\n Trust it?\n ❯ Yes\n   No`, undefined],
  ["the agent's own question", "  What do you want to do?\n  ❯ 1. Deploy\n    2. Wait", undefined],
  ["the footer", "───\n❯ \n───\n  ⚠ Usage limit reached\n    Continuing shortly · esc to cancel", "waiting"],
  ["a quoted footer", "● It said\n  Continuing shortly\n───\n❯ \n───\n  ? for shortcuts", undefined],
  [
    "Codex's offer",
    "■ Failed\n\n  Usage limit reached\n  Your included usage is exhausted. Choose an option below to continue.\n\n› 1. Add credits",
    "menu",
  ],
  ["Codex's request to run a command", "  $ echo Usage limit reached\n\n› 1. Yes, proceed\n  2. No", undefined],
])("%s", (_, capture, limit) => {
  expect(readLimitScreen(capture)).toBe(limit);
});

test.each([
  ["Your claude.ai usage limit has reset. Continue the task you were working on when the limit was reached;", false],
  [
    "Your claude.ai usage is available again before the usage-limit reset. Continue the task you were working on when the limit was reached;",
    false,
  ],
  ["You can continue now. Continue the task you were working on when the usage limit was reached;", false],
  ["You can continue now.", true],
])("%s is from a person: %s", (prompt, expected) => {
  expect(isFromPerson(prompt, "Run a cycle.")).toBe(expected);
});
