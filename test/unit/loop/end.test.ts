import { expect, test } from "vitest";
import { clockedBot, LOCK, minute } from "../../support/clocked-bot.ts";

async function inCycle() {
  const bot = clockedBot();
  bot.feed({ key: "a" });
  await bot.begin();
  bot.at(5);
  return bot;
}

test("prints the closing line, the end scripts' output, then the next wake", async () => {
  const bot = await inCycle();
  bot.script("cycle.d/end/10-due", 'echo "due by $OPSBOT_WATERMARK"; echo x > logs/notes');
  const { code, text } = await bot.end("--summary done");
  expect(code).toBe(0);
  expect(text.split("\n")).toEqual([
    `finished · 1 record · watermark ${minute(0)}`,
    `due by ${minute(0)}`,
    "next 180 hot, something just arrived",
  ]);
  const finished = { at: minute(5), outcome: "finished", records: 1, watermark: minute(0), degraded: false };
  expect(bot.log().at(-1)).toEqual({ ...finished, summary: "done", due: minute(8) });
  expect(bot.git("status", "--porcelain", "logs")).toBe("");
  expect(bot.exists(LOCK)).toBe(false);
});

test("a failed end script and a failed commit are reported, and the cycle still ends", async () => {
  const bot = await inCycle();
  bot.script("cycle.d/end/10-bad", "echo broken >&2; exit 1");
  bot.script("cycle.d/end/20-good", "echo fine");
  bot.write(".git/MERGE_HEAD", "");
  const { code, text } = await bot.end();
  expect(code).toBe(0);
  expect(text).toContain("cycle.d/end/10-bad failed: broken · commit failed: a merge is in progress\nfine\nnext");
  expect(bot.exists(LOCK)).toBe(false);
});

test("refuses a check dated in the future, and a backwards move, until told --degraded", async () => {
  const bot = await inCycle();
  bot.at(-1);
  expect(await bot.end()).toMatchObject({ code: 1, text: expect.stringContaining("in the future") });
  bot.at(5);
  bot.write("logs/intake/watermark", minute(3));
  expect(await bot.end()).toMatchObject({ code: 1, text: expect.stringContaining("move backwards") });
  expect(bot.log()).toHaveLength(1);
  expect((await bot.end("--degraded")).text).toContain(
    `finished, degraded · 1 record · watermark held at ${minute(3)}`,
  );
});

test("under a lock that another tool took, it needs a check logged since", async () => {
  const bot = clockedBot();
  await bot.begin();
  bot.at(5);
  bot.write(LOCK, JSON.stringify({ pid: "", session: "me", started: minute(5) }));
  expect(await bot.end()).toMatchObject({ code: 1, text: expect.stringContaining("No check has run since") });
  bot.at(6);
  bot.feed({ key: "a" });
  await bot.call("check");
  bot.at(9);
  expect(await bot.end()).toMatchObject({ code: 0, json: { watermark: minute(6) } });
});
