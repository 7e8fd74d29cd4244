import { execFileSync } from "node:child_process";
import { appendFileSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { bytecodePath } from "./loader.cjs";

const COMMANDS = ["cycle begin", "cycle begin", "watchdog", "nudge"];
const STOP_HOOK = "hook event --with=loop,review --client claude";
const SETTINGS = { name: "build", mark: "[build]", loop: { prompt: "Run a cycle." }, runtime: { agent: "build" } };
const ON_A_STATE_BRANCH = { timezone: "Europe/Berlin", home_branch: "main", state: { branch: "state" } };

// Each run starts from the bytecode of the one before, and adds the functions that it called.
const RECORDER = `
  const { start, bytecodePath } = require(${JSON.stringify(join(import.meta.dirname, "loader.cjs"))});
  const loaded = start(process.env.HOME, JSON.parse(process.argv[1]));
  process.on("exit", () => {
    for (const { filename, script } of loaded.values()) fs.writeFileSync(bytecodePath(filename), script.createCachedData());
  });`;

/**
 * V8's bytecode for the functions that an idle bot and its Stop hook call, found by running one in a scratch folder. Bytecode for the
 * whole bundle would take longer to load than it saves. `sources` and the result map file names to their content.
 */
export function recordBytecode(bundles, sources) {
  const scratch = mkdtempSync(join(tmpdir(), "opsbot-build-"));
  const bot = join(scratch, "bot");
  const env = {
    PATH: process.env.PATH,
    HOME: scratch,
    XDG_RUNTIME_DIR: scratch,
    GIT_CONFIG_NOSYSTEM: "1",
    CLAUDE_CODE_SESSION_ID: "build",
  };
  const run = (program, args, input) =>
    execFileSync(program, args, { cwd: bot, env, input, stdio: "pipe", timeout: 60_000 });
  const record = (words, input) =>
    run(process.execPath, ["-e", RECORDER, JSON.stringify(bundles), ...words.split(" ")], input);
  try {
    for (const [name, code] of sources) writeFileSync(join(scratch, name), code);
    mkdirSync(join(bot, "opsbot.d/heartbeat.d"), { recursive: true });
    writeFileSync(join(bot, "opsbot.d/heartbeat.d/quiet"), "#!/bin/sh\n", { mode: 0o755 });
    writeFileSync(join(bot, "opsbot.json"), JSON.stringify(SETTINGS));
    writeFileSync(join(scratch, ".gitconfig"), "[user]\nname = build\nemail = build@example.invalid\n");
    for (const words of ["init -b main", "add .", "commit -m Start"]) run("git", words.split(" "));
    for (const words of COMMANDS) record(words);
    writeFileSync(join(bot, "opsbot.json"), JSON.stringify({ ...SETTINGS, ...ON_A_STATE_BRANCH }));
    run("git", ["commit", "-am", "Use a state branch"]);
    for (const words of COMMANDS) record(words);
    const transcript_path = join(scratch, "transcript.jsonl");
    const row = (role, content) =>
      JSON.stringify({ type: role, sessionId: "build", cwd: bot, message: { role, content } });
    const turn = `${row("user", "Hello.")}\n${row("assistant", [{ type: "text", text: "Hello." }])}\n`;
    // The second Stop reads on from the first.
    for (const _ of [1, 2]) {
      appendFileSync(transcript_path, turn);
      record(STOP_HOOK, JSON.stringify({ hook_event_name: "Stop", session_id: "build", transcript_path }));
    }
    const recorded = [...sources.keys()].map(bytecodePath).filter((name) => existsSync(join(scratch, name)));
    return new Map(recorded.map((name) => [name, readFileSync(join(scratch, name))]));
  } catch (error) {
    const cause = `${error.stdout ?? ""}${error.stderr ?? ""}`.trim() || error.message;
    console.error(`Built without bytecode, so commands will start more slowly. The trial run failed: ${cause}`);
    return new Map();
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
