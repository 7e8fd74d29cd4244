// Makes a bot with a built release, puts something in every file that it stores, and saves the bot as a fixture.
// Usage, as root: test/support/with-user-systemd node test/unit/state/released/capture.js PACKAGE FIXTURE
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { hostname } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { startReviewer } from "../../../support/reviewer-model.js";
import { answer, BASE, QUESTIONS, runProgram } from "./questions.js";

const [release, fixture] = process.argv.slice(2);
const [root, home, launcher] = ["ops", "home", "package/scripts/opsbot-core"].map((path) => join(BASE, path));
const reviewer = await startReviewer();
const { XDG_RUNTIME_DIR } = process.env;
const env = {
  PATH: `${home}:/usr/local/bin:/usr/bin:/bin`,
  HOME: home,
  TMUX_TMPDIR: home,
  XDG_RUNTIME_DIR,
  ...reviewer.env,
};

// The mounts are private to the manager's namespace, and keep this host out of the fixture.

execFileSync("mount", ["-t", "tmpfs", "tmpfs", dirname(BASE)]);
for (const folder of [root, home, join(BASE, "package")]) fs.mkdirSync(folder, { recursive: true });
execFileSync("mount", ["--bind", release, join(BASE, "package")]);
execFileSync("mount", ["--bind", process.env.HOME, home]);
fs.copyFileSync(join(import.meta.dirname, "../../../support/stand-in-agent.js"), join(home, "claude"));

const git = (...args) => execFileSync("git", args, { cwd: root, env, encoding: "utf8" });
const write = (path, text, mode) => {
  fs.mkdirSync(dirname(join(root, path)), { recursive: true });
  fs.writeFileSync(join(root, path), text, { mode });
};
const script = (path, body) => write(`opsbot.d/${path}`, `#!/bin/sh\n${body}\n`, 0o755);
const cli = async (words, input = "") => {
  const args = Array.isArray(words) ? words : words.split(" ");
  const { stdout } = await runProgram(launcher, args, {
    cwd: root,
    env: { ...env, CLAUDE_CODE_SESSION_ID: "me" },
    input,
  });
  console.log(`${args.join(" ")}: ${stdout.split("\n")[0]}`);
};

git("init", "-q", "-b", "main", "--template=");
git("config", "user.name", "Operator");
git("config", "user.email", "operator@example.invalid");
git("remote", "add", "origin", "../no-such-remote");
await cli("init --name ops --adapter tmux --client claude --yes");
const settings = JSON.parse(fs.readFileSync(join(root, "opsbot.json"), "utf8"));
settings.liveness.grace_minutes = 0.01;
settings.runtime.restart = { kind: "claude", args: ["--model", "scripted"] };
settings.monitors = {
  files: { paths: ["sum.test.js"] },
  disk: { min_free_mb: 1e12 },
  http: { urls: [`${reviewer.url}/missing`], failures: 1 },
};
write("opsbot.json", JSON.stringify(settings, null, 2));
write(".overwatch.json", JSON.stringify({ name: "unit", baseline: ["node", "--test"] }));
write("sum.test.js", 'require("node:test")("an old failure", () => { throw new Error("wrong sum"); });\n');
script("escalate.d/10-chat", '[ -e ../chat-works ] || { echo "the chat is down" >&2; exit 75; }\ncat >>../told');
fs.writeFileSync(join(home, ".config/opsbot/ops.env"), "CHAT_TOKEN=made-up-token\n");
for (const monitor of ["tests", "review", "files", "disk@1d", "http@1d"]) await cli(`monitor add ${monitor}`);
git("add", "-A");
git("commit", "-qm", "Set up opsbot");

const transcript = join(home, "me.jsonl");
const row = (type, content) => JSON.stringify({ type, sessionId: "me", cwd: root, message: { role: type, content } });
fs.writeFileSync(
  transcript,
  `${row("user", "Write sum.js.")}\n${row("assistant", [{ type: "text", text: "Done." }])}\n`,
);
const hook = (words, event) =>
  cli(`${words} --client claude`, JSON.stringify({ session_id: "me", transcript_path: transcript, ...event }));
await hook("cold-start --write", { hook_event_name: "SessionStart", source: "startup" });

await cli("emit --no-wake --key handled --text Done");
await cli("cycle begin");
await cli(["cycle", "end", "--records", "1", "--summary", "answered one"]);
await cli("emit --no-wake --key stubborn --text Hard");
for (let cycles = 0; cycles < 3; cycles++) await cli("cycle begin");
await cli("emit --no-wake --key open --text Waiting");
await cli("cycle begin");
await cli("lock release");
await cli("emit --key unread --text Unread");
await cli("tests run");
await cli(`review run --session-id me --transcript ${transcript} --force`);
await cli("infra install");
await cli("drill");
await sleep(10_000);
await cli(["escalate", "The certificate expires tomorrow."]);
await cli("watchdog");
await cli(["pause", "--reason", "moving the database"]);
await sleep(1000);
execFileSync("systemctl", ["--user", "stop", "opsbot-*"]);

const answers = {};
for (const question of QUESTIONS) answers[question] = await answer(launcher, question, { cwd: root, env });
const { pause, incidents, messages, wakes, lastCycle } = answers.status.details;
// The rest of it tells of the host and the moment.
answers.status = { details: { pause, incidents, messages: { undelivered: messages.undelivered }, wakes, lastCycle } };
const isOurs = (path) => /^(ops\/(?!\.git\/(?!opsbot))|home\/(\.config|\.cache|me\.jsonl))/.test(path);
const files = fs
  .readdirSync(BASE)
  .filter((folder) => folder !== "package")
  .flatMap((folder) => fs.readdirSync(join(BASE, folder), { recursive: true }).map((path) => join(folder, path)))
  .filter((path) => isOurs(path) && fs.lstatSync(join(BASE, path)).isFile())
  .sort()
  .map((path) => {
    const mode = (fs.statSync(join(BASE, path)).mode & 0o777).toString(8);
    return [path, { mode, text: fs.readFileSync(join(BASE, path), "utf8") }];
  });
const saved = JSON.stringify({ answers, files: Object.fromEntries(files) }, null, 1);
fs.writeFileSync(
  fixture,
  `${saved.replaceAll(process.env.HOME, home).replaceAll(` on ${hostname()}:`, " on old-host:")}\n`,
);
reviewer.close();
