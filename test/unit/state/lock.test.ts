import { spawnSync } from "node:child_process";
import { describe, expect, test, vi } from "vitest";
import { caller } from "../../../src/state/lock.ts";
import { clockedBot, LOCK, minute } from "../../support/clocked-bot.ts";

const live = String(process.pid);
const gone = String(spawnSync("true").pid);
const lock = (pid, session, started = 0) => JSON.stringify({ pid, session, started: minute(started) });

// The caller is session "me", with this process as its agent. A cell is the exit code, then the outage recorded.
// biome-ignore format: a table
const TABLE = [
  // state              lock file                        status       begin              check end  release            --abandon
  ["free",              undefined,                       "free",      "0",               "0",  "1", "0",               "0"],
  ["own, by session",   lock("", "me"),                  "held",      "0 failed-turn",   "0",  "0", "0",               "0"],
  ["own, by pid",       lock(live, "cleared"),           "held",      "0 failed-turn",   "0",  "0", "0",               "0"],
  ["another session's", lock(`${process.ppid}`, "them"), "held",      "30",              "30", "1", "1",               "0"],
  ["a plain shell's",   lock("", ""),                    "held",      "30",              "0",  "0", "0",               "0"],
  ["process gone",      lock(gone, "them"),              "abandoned", "0 session-ended", "0",  "0", "0 session-ended", "0 session-ended"],
  ["pid used again",    lock(live, "them", -59),         "abandoned", "0 session-ended", "0",  "0", "0 session-ended", "0 session-ended"],
  ["too old",           lock("", "them", -60),           "abandoned", "0 failed-turn",   "0",  "0", "0 failed-turn",   "0 failed-turn"],
  ["from the future",   lock("", "them", 61),            "abandoned", "0 failed-turn",   "0",  "1", "0 failed-turn",   "0 failed-turn"],
  ["unreadable",        '{"pid":',                       "abandoned", "0 failed-turn",   "0",  "1", "0 failed-turn",   "0 failed-turn"],
];
const COMMANDS = ["cycle begin", "check", "cycle end --records 0", "lock release", "lock release --abandon"];

describe.each(TABLE)("%s", (_state, text, status, ...cells) => {
  function locked() {
    const bot = clockedBot();
    vi.stubEnv("CLAUDE_PID", live);
    bot.write("logs/cycle.jsonl", `${JSON.stringify({ at: minute(0), outcome: "new" })}\n`);
    if (text) bot.write(LOCK, text);
    return bot;
  }

  test(`lock status: ${status}`, async () => {
    expect(await locked().call("lock status")).toMatchObject({
      code: 0,
      text: expect.stringMatching(`^${status}`),
      json: { state: status },
    });
  });

  test.each(COMMANDS.map((command, index) => [command, cells[index]]))("%s: %s", async (command, cell) => {
    const bot = locked();
    const { code } = await bot.call(command);
    expect([code, ...bot.jsonl("logs/outages.jsonl").map(({ kind }) => kind)].join(" ")).toBe(cell);
    expect(bot.read(LOCK)).toBe(code === 0 && command !== "check" ? "" : (text ?? ""));
  });
});

test("the wait line names the holder", async () => {
  const bot = clockedBot();
  bot.write(LOCK, lock("", "them"));
  expect((await bot.begin()).text).toBe(
    `wait · the cycle begun ${minute(0)} by session them · next 600 quiet, working hours`,
  );
});

test("the caller is read from either client's variables", () => {
  expect(caller({ CLAUDE_PID: "12", CLAUDE_CODE_SESSION_ID: "a" })).toEqual({ pid: "12", session: "a" });
  expect(caller({ CLAUDE_PID: "-1", CODEX_SESSION_ID: "b" })).toEqual({ pid: "", session: "b" });
});
