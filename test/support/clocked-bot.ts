import { onTestFinished, vi } from "vitest";
import { callFor } from "../../src/cli/call.ts";
import { loadRows } from "../../src/cli/load.ts";
import { parseCommandLine } from "../../src/cli/parse.ts";
import { TABLE } from "../../src/cli/table.ts";
import { EXIT } from "../../src/command.ts";
import { Fault } from "../../src/system/fault.ts";
import { MINUTE, stamp } from "../../src/system/time.ts";
import { makeBot } from "./bot.ts";

/** A Wednesday, in working hours. */
export const START = Date.parse("2026-03-04T10:00:00Z");
export const LOCK = ".git/opsbot-cycle.lock";

/** The stored form of the time so many minutes after `START`. */
export const minute = (minutes) => stamp(START + minutes * MINUTE);

/** Replaces this process's environment until the test ends. */
export function useEnvironment(env) {
  for (const name of Object.keys(process.env)) if (!name.startsWith("VITEST")) vi.stubEnv(name, undefined);
  for (const name of Object.keys(env)) vi.stubEnv(name, env[name]);
  onTestFinished(() => void vi.unstubAllEnvs());
}

/**
 * A bot whose commands run in this process, as session `me`, on a clock that the test sets. It has one heartbeat,
 * `10-chat`, which prints what `feed` was last given. Not for concurrent tests, since it replaces the environment.
 */
export function clockedBot(settings = {}, options = {}) {
  const bot = makeBot(settings, options);
  useEnvironment({ ...bot.env, CLAUDE_CODE_SESSION_ID: "me" });
  let now = START;
  const feed = (...items) =>
    bot.write("../feed", items.map((item) => `${typeof item === "string" ? item : JSON.stringify(item)}\n`).join(""));
  feed();
  bot.script("heartbeat.d/10-chat", "exec cat ../feed");

  async function call(args, root = bot.root) {
    try {
      const argv = ["-C", root, ...(Array.isArray(args) ? args : args.split(" "))];
      const parsed = parseCommandLine(argv, await loadRows(TABLE, argv));
      if (parsed.kind !== "run") throw new Error(`${args} asks for ${parsed.kind}`);
      const reply = await parsed.command.run(callFor(parsed, () => now));
      await reply.afterwards?.();
      const json = JSON.parse(JSON.stringify(reply.json));
      return { code: EXIT[reply.exit ?? "done"], text: reply.text, json, warnings: reply.warnings };
    } catch (error) {
      if (error instanceof Fault) return { code: EXIT[error.kind], text: error.message };
      throw error;
    }
  }

  return {
    ...bot,
    feed,
    call,
    /** Sets the clock, in minutes after `START`. */
    at(minutes) {
      now = START + minutes * MINUTE;
    },
    begin: () => call("cycle begin"),
    end: (flags = "") => call(`cycle end --records 1 ${flags}`.trim()),
    log: () => bot.jsonl("logs/cycle.jsonl"),
    watermark: () => bot.read("logs/intake/watermark").trim(),
    items: async () => (await call("items list")).json.map(({ state, key }) => `${state} ${key}`),
    outages: async () => (await call("outage list")).json,
  };
}
