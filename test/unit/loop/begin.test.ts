import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { launcher } from "../../support/bot.ts";
import { clockedBot, LOCK, minute } from "../../support/clocked-bot.ts";

test("a quiet cycle is one line, logged, committed and unlocked", async () => {
  const bot = clockedBot();
  expect(await bot.begin()).toMatchObject({
    code: 0,
    text: `nothing new · 1 input · watermark ${minute(0)} · next 600 quiet, working hours`,
  });
  const inputs = { "10-chat": { ok: true, new: 0 } };
  expect(bot.log()).toEqual([
    {
      at: minute(0),
      by: "agent",
      outcome: "nothing-new",
      inputs,
      new: 0,
      failed: [],
      watermark: minute(0),
      due: minute(10),
    },
  ]);
  expect(bot.git("show", "HEAD:logs/intake/watermark")).toBe(minute(0));
  expect(bot.exists(LOCK)).toBe(false);
});

test("new items keep the lock, and are shown with the command that ends the cycle", async () => {
  const bot = clockedBot();
  bot.feed({ key: "chat:ops:1", conv: "ops", kind: "group", from: "ann", text: "hello" });
  const { code, text } = await bot.begin();
  expect(code).toBe(10);
  expect(text.split("\n")).toEqual([
    "new · 1 item · 1 input",
    "",
    "item 1/1 · GROUP · ops · key chat:ops:1 · input 10-chat",
    "  | from: ann",
    "  | text: hello",
    "",
    `When done: ${launcher} -C ${bot.root} cycle end --records N`,
  ]);
  expect(bot.jsonl(LOCK)).toEqual([{ pid: "", session: "me", started: minute(0) }]);
  expect(bot.read("logs/intake/seen")).toBe("chat:ops:1\n");
});

test("a failed input is named, and what could be read is still shown", async () => {
  const bot = clockedBot();
  bot.script("heartbeat.d/05-mail", `echo '{"key":"mail:1"}'; echo 'token expired' >&2; echo more >&2; exit 3`);
  bot.feed("not json", { key: "chat:1" });
  const { code, text } = await bot.begin();
  expect(code).toBe(20);
  expect(text.split("\n").slice(0, 3)).toEqual([
    "degraded · 2 failed · 2 items · 2 inputs",
    "failed: 05-mail · token expired",
    "failed: 10-chat · line 1 is malformed: it is not a JSON object; send anything but items to stderr",
  ]);
  expect(text).toMatch(/key mail:1[^]*key chat:1[^]*--records N --degraded$/);
  expect(bot.log()[0].inputs).toEqual({ "05-mail": { ok: false, new: 1 }, "10-chat": { ok: false, new: 1 } });
  expect(bot.exists(LOCK)).toBe(true);
});

test("having no input is degraded, not quiet", async () => {
  const bot = clockedBot();
  rmSync(bot.path("opsbot.d"), { recursive: true });
  expect(await bot.begin()).toMatchObject({ code: 20, text: expect.stringContaining("there is no input") });
});

test("a failed begin script stops the cycle, which then closes as degraded", async () => {
  const bot = clockedBot();
  bot.script("cycle.d/begin/10-sync", `test -e ${LOCK} && echo 'cannot pull' >&2; exit 1`);
  for (const later of ["cycle.d/begin/20-next", "heartbeat.d/20-mail"]) bot.script(later, "touch ran");
  expect(await bot.begin()).toMatchObject({
    code: 20,
    json: { failed: [{ input: "cycle.d/begin/10-sync", error: "cannot pull" }] },
  });
  expect(bot.exists("ran")).toBe(false);
  expect(await bot.end()).toMatchObject({ code: 0, json: { degraded: true, watermark: null } });
});

test("settings that a begin script commits apply to the same cycle", async () => {
  const bot = clockedBot();
  bot.script(
    "cycle.d/begin/10-sync",
    `sed -i 's/"mark"/"cadence": {"cap": 77}, &/' opsbot.json; git commit -qam pulled`,
  );
  expect((await bot.begin()).json.next.seconds).toBe(77);
});

test("begin and check wait for each kind of other writer, and record nothing", async () => {
  const bot = clockedBot();
  for (const [marker, who] of [
    ["rebase-merge", "a rebase is in progress"],
    ["rebase-apply", "a rebase is in progress"],
    ["MERGE_HEAD", "a merge is in progress"],
    ["CHERRY_PICK_HEAD", "a cherry-pick is in progress"],
    ["REVERT_HEAD", "a revert is in progress"],
    ["BISECT_LOG", "a bisect is in progress"],
    ["index.lock", "git holds index.lock"],
  ]) {
    bot.write(`.git/${marker}`, "");
    const waits = { code: 30, text: `wait · ${who} · next 600 quiet, working hours` };
    expect(await bot.begin()).toMatchObject(waits);
    expect(await bot.call("check")).toMatchObject(waits);
    rmSync(bot.path(`.git/${marker}`));
  }
  expect([bot.exists("logs"), bot.exists(LOCK)]).toEqual([false, false]);
});

test("the next delay cools from hot to warm to quiet after an arrival", async () => {
  const bot = clockedBot();
  bot.feed({ key: "a" });
  await bot.begin();
  const delays: string[] = [];
  for (const minutes of [15, 16, 60, 61]) {
    bot.at(minutes);
    delays.push((await bot.call("next-delay")).text);
  }
  const warm = "600 warm, something arrived lately";
  expect(delays).toEqual(["180 hot, something just arrived", warm, warm, "600 quiet, working hours"]);
});
