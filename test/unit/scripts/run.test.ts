import { expect, onTestFinished, test } from "vitest";
import { identify } from "../../../src/system/process/identity.ts";
import { launcher } from "../../support/bot.ts";
import { clockedBot } from "../../support/clocked-bot.ts";
import { until } from "../../support/until.ts";

test("every script gets the variables, with the settings as committed", async () => {
  const bot = clockedBot({}, { folder: `it's 100% $HOME & "co"` });
  const body = `printf '%s\\n' "$PWD" "$OPSBOT_ROOT" "$OPSBOT_NAME" "$OPSBOT_MARK" "$OPSBOT_CORE" | cat - "$OPSBOT_CONFIG" > $OPSBOT_HOOK`;
  for (const folder of ["heartbeat.d", "cycle.d/begin", "cycle.d/end"]) bot.script(`${folder}/20-tell`, body);
  const expected = [bot.root, bot.root, "ops", "[ops]", launcher, bot.read("opsbot.json")].join("\n");
  bot.write("opsbot.json", "uncommitted");
  bot.feed({ key: "a" });
  await bot.begin();
  await bot.end();
  for (const hook of ["heartbeat", "cycle.begin", "cycle.end"]) expect(bot.read(hook)).toBe(expected);
});

test("secrets reach a script, and never the log or the digest's errors", async () => {
  const bot = clockedBot();
  bot.write("../home/.config/opsbot/ops.env", "TOKEN=made-up-value\nOPSBOT_NAME=other\nstray made-up-line\n", 0o600);
  bot.script("heartbeat.d/10-chat", 'echo "$OPSBOT_NAME: $TOKEN refused" >&2; exit 1');
  const { text } = await bot.begin();
  expect(text).toMatch(/ops: \[TOKEN\] refused; .*ops\.env: line 3 is not NAME=value/);
  expect(text + bot.read("logs/cycle.jsonl")).not.toContain("made-up");
});

test("each way to fail is put in words", async () => {
  const bot = clockedBot();
  const cases = [
    ["#!/bin/sh\nexit 4", "exit 4"],
    ["#!/bin/sh\nkill -TERM $$", "killed by SIGTERM"],
    ["#!/no/such/shell\n", "its interpreter /no/such/shell is missing"],
    ["#!/bin/sh\r\ntrue\r\n", "Windows line ends"],
    ["#!/usr/bin/env sh\r\ntrue\r\n", "Windows line ends"],
  ];
  for (const [index, [source]] of cases.entries()) bot.write(`opsbot.d/heartbeat.d/2${index}`, source, 0o755);
  const { failed } = (await bot.begin()).json;
  expect(failed.map(({ error }) => error)).toEqual(cases.map(([, words]) => expect.stringContaining(words)));
});

test("at the time limit the whole group ends, even if it ignores SIGTERM, and its items are kept", async () => {
  const bot = clockedBot({ scripts: { timeout_seconds: 5 } });
  bot.script("heartbeat.d/10-chat", `trap '' TERM; echo '{"key":"a"}'; sleep 600 & echo $! > child; wait`);
  expect(await bot.begin()).toMatchObject({
    code: 20,
    json: { failed: [{ error: "timed out after 5 s" }], items: [{ key: "a" }] },
  });
  expect(bot.read("child")).toMatch(/^\d+/);
  await until("the child is gone", () => !identify(Number(bot.read("child"))));
});

test("a background child that holds the output delays neither the command nor the next one", async () => {
  const bot = clockedBot();
  bot.script("heartbeat.d/10-chat", `sleep 600 & echo $! > child; echo '{"key":"a"}'`);
  const { code } = await bot.cli("cycle begin");
  const child = Number(bot.read("child"));
  onTestFinished(() => void process.kill(child));
  expect(code).toBe(10);
  expect((await bot.cli("cycle end --records 1")).code).toBe(0);
  expect(identify(child)).toBeDefined();
});
