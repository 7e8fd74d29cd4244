import { expect, test } from "vitest";
import { escapeWith } from "../../../src/runtime/escape.ts";

test("a prompt that comes back into the box only after the turn has ended is deleted too", async () => {
  const views = [{ state: "idle" }, { state: "draft", onlyPrompt: true }, { state: "idle" }];
  const keys = [];
  const keyboard = {
    look: () => views.shift(),
    escape: () => void keys.push("Esc"),
    deleteRow: () => void keys.push("Ctrl-U"),
  };
  expect(await escapeWith(keyboard, ({ state }) => state === "working", 5000)).toEqual({ state: "idle" });
  expect(keys).toEqual(["Esc", "Ctrl-U"]);
});
