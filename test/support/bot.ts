import { execFileSync, spawn } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";

export const packageRoot = join(import.meta.dirname, "../..");
export const launcher = join(packageRoot, "scripts/opsbot-core");

export const BASE_SETTINGS = {
  name: "ops",
  mark: "[ops]",
  loop: { prompt: "Run a cycle." },
  runtime: { agent: "ops" },
};

/** A folder that is removed when the test ends. Concurrent tests pass their own `onTestFinished`. */
export function scratchFolder(onFinished = onTestFinished) {
  const folder = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "opsbot-")));
  onFinished(() => removeFolder(folder));
  return folder;
}

/** For a folder in which a process may still write. `rmSync` also retries, but does not look for new files first. */
export const removeFolder = (folder) => fs.promises.rm(folder, { recursive: true, force: true, maxRetries: 5 });

/** Nothing of the developer's own agent, units or configuration. */
export function cleanEnvironment(home) {
  const PATH = `${dirname(process.execPath)}:/usr/local/bin:/usr/bin:/bin`;
  return { PATH, HOME: home, XDG_RUNTIME_DIR: join(home, "run"), TMUX_TMPDIR: home, LANG: "C.UTF-8" };
}

/** Starts a program. The promise gives `{code, signal, stdout, stderr}`, and has the process as `child`. */
export function run(program, args, { input = "", ...options }) {
  const child = spawn(program, args, options);
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) {
    child[name].setEncoding("utf8").on("data", (text) => {
      output[name] += text;
    });
  }
  child.stdin.on("error", () => {}).end(input);
  const result = new Promise<{ code; signal; stdout: string; stderr: string }>((resolve, reject) => {
    child.on("error", reject).on("close", (code, signal) => resolve({ code, signal, ...output }));
  });
  return Object.assign(result, { child });
}

/** A real git repository with committed settings, and a throw-away HOME. `settings` are merged one level deep. */
export function makeBot(settings = {}, { folder = "bot", home = "", onFinished = onTestFinished } = {}) {
  const scratch = scratchFolder(onFinished);
  const root = join(scratch, folder);
  const env = cleanEnvironment(home || join(scratch, "home"));
  for (const path of [root, env.XDG_RUNTIME_DIR]) fs.mkdirSync(path, { recursive: true });
  const path = (name) => join(root, name);
  let current = BASE_SETTINGS;

  const bot = {
    scratch,
    root,
    env,
    path,
    git: (...args) => execFileSync("git", args, { cwd: root, env, encoding: "utf8", stdio: "pipe" }).trim(),
    /** Runs the built CLI. `args` is a list, or words separated by spaces. */
    cli: (args, options = {}) =>
      run(launcher, Array.isArray(args) ? args : args.split(" "), {
        cwd: root,
        ...options,
        env: { ...env, ...options.env },
      }),
    exists: (name) => fs.existsSync(path(name)),
    read: (name) => (bot.exists(name) ? fs.readFileSync(path(name), "utf8") : ""),
    jsonl: (name) =>
      bot
        .read(name)
        .split("\n")
        .filter(Boolean)
        .map((line) => JSON.parse(line)),
    write(name, content, mode = 0o644) {
      fs.mkdirSync(dirname(path(name)), { recursive: true });
      fs.writeFileSync(path(name), content);
      fs.chmodSync(path(name), mode);
    },
    /** Writes a shell script under `opsbot.d/`. */
    script: (name, body) => bot.write(`opsbot.d/${name}`, `#!/bin/sh\n${body}\n`, 0o755),
    /** Changes the settings and commits them. */
    configure(changes) {
      const merged = Object.entries(changes).map(([key, value]) => [
        key,
        value?.constructor === Object ? { ...current[key], ...value } : value,
      ]);
      current = { ...current, ...Object.fromEntries(merged) };
      bot.write("opsbot.json", JSON.stringify(current, null, 2));
      bot.git("add", "opsbot.json");
      // Every test passes here, and maintenance is one more process.
      bot.git("-c", "maintenance.auto=false", "commit", "-q", "--allow-empty", "-m", "Configure", "--", "opsbot.json");
    },
  };
  bot.git("init", "-q", "-b", "main", "--template=");
  fs.appendFileSync(path(".git/config"), "[user]\n\tname = Test\n\temail = test@example.invalid\n");
  bot.configure(settings);
  return bot;
}
