// Rewrites the fixtures of whole transcripts: one session of each real client, resumed, compacted and then forked.
// Usage: node test/clients/support/offline.js node test/clients/capture-transcripts.js
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { seedHome } from "./support/home.js";
import { startModel } from "./support/model.js";

const FIXTURES = join(import.meta.dirname, "../support/fixtures/sessions");
const PATCH = "apply_patch <<'END'\n*** Begin Patch\n*** Add File: greet.txt\n+hello\n*** End Patch\nEND";
const ALLOWED = ["--permission-mode", "dontAsk", "--allowedTools", "Bash,Write"];
const CODEX = ["exec", "-s", "danger-full-access"];

const CLIENTS = {
  claude: {
    folder: ".claude/projects",
    write: (root) => ({ tool: "Write", input: { file_path: join(root, "greet.txt"), content: "hello\n" } }),
    start: (prompt) => ["-p", prompt, ...ALLOWED],
    resume: (prompt, id) => ["-p", prompt, "--resume", id, ...ALLOWED],
    fork: (prompt, id) => ["-p", prompt, "--resume", id, "--fork-session", ...ALLOWED],
  },
  codex: {
    folder: ".codex/sessions",
    write: () => ({ command: PATCH }),
    start: (prompt) => [...CODEX, prompt],
    resume: (prompt, id) => [...CODEX, "resume", id, prompt],
    fork: (prompt, id) => [...CODEX, "fork", id, prompt],
  },
};

await Promise.all(Object.entries(CLIENTS).map(([kind, client]) => capture(kind, client)));

async function capture(kind, { folder, write, start, resume, fork }) {
  const HOME = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "transcripts-")));
  const root = join(HOME, "project");
  const model = await startModel();
  const env = seedHome({ HOME, PATH: process.env.PATH, LANG: "C.UTF-8" }, model.url, [root]);
  const turn = async (args, ...steps) => {
    model.steps.push(...steps);
    await execa(kind, args, { cwd: root, env, extendEnv: false, stdin: "ignore", timeout: 60_000 });
  };
  const transcripts = () =>
    fs.readdirSync(join(HOME, folder), { recursive: true }).filter((file) => file.endsWith(".jsonl"));
  const save = (name, file) => {
    const text = trimmed(fs.readFileSync(join(HOME, folder, file), "utf8"));
    const neutral = text.replaceAll(HOME, "/home/ops").replaceAll(HOME.replaceAll("/", "-"), "-home-ops");
    fs.writeFileSync(join(FIXTURES, `${kind}-${name}.jsonl`), neutral);
  };

  try {
    execFileSync("git", ["init", "-q", root], { env });
    await turn(start("Write a greeting."), write(root), { command: "cat missing.txt" }, { text: "I wrote greet.txt." });
    const [first] = transcripts();
    const id = first.slice(-42, -6);
    const commit = "git add -A && git -c user.name=ops -c user.email=ops@example.com commit -qm Greet";
    await turn(resume("不对，先提交。", id), { command: commit, full: true }, { text: "Committed." });
    await turn(resume("Thanks.", id), { text: "You are welcome." });
    save("session", first);
    await turn(fork("Try another way.", id), { text: "Here is another." });
    save(
      "fork",
      transcripts().find((file) => file !== first),
    );
  } finally {
    model.close();
    fs.rmSync(HOME, { recursive: true, force: true, maxRetries: 5 });
  }
}

/** Without the client's own instructions to the model, which fill its copies of requests and its long strings. */
function trimmed(text) {
  const rows = text.split("\n").filter((row) => row && !row.startsWith('{"type":"api-request'));
  const short = (_, value) => (typeof value === "string" && value.length > 300 ? "(trimmed)" : value);
  const kept = rows.map((row) => JSON.stringify(JSON.parse(row), short)).filter((row) => row.length < 2000);
  return `${kept.join("\n")}\n`;
}
