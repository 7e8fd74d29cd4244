#!/usr/bin/env node
// Plays Claude Code in a terminal. It is steered through files in the folder that holds it (see tmux.ts):
//   on-prompt   a shell script, run for each prompt with the prompt on stdin; the turn lasts as long as it does
//   mode        "dialog", "working", "blank" (draws nothing), "deaf" (ignores Enter), "dialog-on-paste",
//               "crash" (exits) or "no-sessions" (exits when asked to resume)
//   events      what it records, one JSON object a line
// It uses no import statement, because its copy has no extension to mark it as a module.
const { spawn } = process.getBuiltinModule("node:child_process");
const { randomUUID } = process.getBuiltinModule("node:crypto");
const fs = process.getBuiltinModule("node:fs");
const path = process.getBuiltinModule("node:path");

const [PASTE_START, PASTE_END] = ["\u001b[200~", "\u001b[201~"];
const file = (name) => path.join(path.dirname(process.argv[1]), name);
const read = (name) => (fs.existsSync(file(name)) ? fs.readFileSync(file(name), "utf8") : "");
const record = (event) => fs.appendFileSync(file("events"), `${JSON.stringify(event)}\n`);

const argv = process.argv.slice(2);
const resumed = ["--resume", "resume"].includes(argv[0]) ? argv[1] : undefined;
const session = resumed ?? randomUUID();
let [draft, pending, drawn, turns] = ["", "", "", 0];

record({ type: "launch", argv, session, pid: process.pid, cwd: process.cwd(), env: process.env });
if (resumed && read("mode") === "no-sessions") process.exit(1);
draw();
process.stdin
  .setRawMode(true)
  .setEncoding("utf8")
  .on("data", receive)
  .on("end", () => process.exit());
setInterval(draw, 50);

function receive(text) {
  for (pending += text; pending; ) {
    const pasted = PASTE_START.startsWith(pending.slice(0, PASTE_START.length));
    const end = pasted ? pending.indexOf(PASTE_END) : 1;
    if (end < 0) break;
    const input = pending.slice(pasted ? PASTE_START.length : 0, end);
    pending = pending.slice(pasted ? end + PASTE_END.length : end);
    if (pasted && read("mode") === "dialog-on-paste") fs.writeFileSync(file("mode"), "dialog");
    const mode = read("mode");
    if (mode === "dialog" || mode === "working" || turns > 0) record({ type: "intrusion", input });
    else if (!pasted && input === "\r") submit(mode);
    else draft = input === "\u0015" ? "" : draft + input;
  }
  draw();
}

function submit(mode) {
  if (mode === "deaf" || !draft) return;
  const text = draft;
  draft = "";
  turns++;
  record({ type: "prompt", text, at: Date.now() });
  const env = { ...process.env, CLAUDECODE: "1", CLAUDE_PID: `${process.pid}`, CLAUDE_CODE_SESSION_ID: session };
  const turn = spawn("/bin/sh", ["-c", read("on-prompt")], { env, stdio: ["pipe", "ignore", "ignore"] });
  turn.stdin.on("error", () => {}).end(text);
  turn.on("exit", () => turns--);
}

function draw() {
  const mode = read("mode");
  if (mode === "crash") process.exit(1);
  const screen = rowsFor(mode).join("\r\n");
  if (screen !== drawn) process.stdout.write(`\u001b[?2004h\u001b[H\u001b[2J${screen}`);
  drawn = screen;
}

function rowsFor(mode) {
  const rule = "─".repeat(process.stdout.columns - 1);
  if (mode === "blank") return [];
  if (mode === "dialog") return [rule, " Do you want to proceed?", " ❯ 1. Yes", "   2. No", "", " Esc to cancel", ""];
  const [spinner, hint] = mode === "working" || turns ? ["✻ Working…", "esc to interrupt"] : ["", "? for shortcuts"];
  const wrapped = new RegExp(`.{1,${rule.length - 4}}`, "gu");
  const rows = draft.split("\n").flatMap((line) => line.replaceAll("\t", " ").match(wrapped) ?? [""]);
  const box = draft.length > 800 ? "[Pasted text #1]" : rows.join("\r\n  ");
  return [spinner, rule, `❯\u00a0${box}`, rule, `  \u001b[2m${hint}\u001b[0m`, ""];
}
