import { expect, test } from "vitest";
import { clockedBot, minute } from "../../support/clocked-bot.ts";

test("log tail gives the last whole lines as written, ten by default", async () => {
  const bot = clockedBot();
  expect(await bot.call("log tail")).toMatchObject({ code: 0, text: "", json: [] });
  const lines = Array.from({ length: 12 }, (_, index) => `{"at": "${minute(index)}", "extra": ${index}}`);
  bot.write("logs/cycle.jsonl", `${lines.join("\n")}\n{"torn`);
  expect((await bot.call("log tail")).text).toBe(lines.slice(2).join("\n"));
  expect((await bot.call("log tail --n 1")).json).toEqual([{ at: minute(11), extra: 11 }]);
  expect((await bot.call("log tail --n 0")).text).toBe("");
});

test("a line dated in the future is not an arrival", async () => {
  const bot = clockedBot();
  bot.write("logs/cycle.jsonl", JSON.stringify({ at: minute(5), outcome: "new", new: 1 }));
  expect((await bot.call("next-delay")).text).toBe("600 quiet, working hours");
});
