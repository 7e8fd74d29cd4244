import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { AgentPrActuator } from "../../monitors/fix/actuators.ts";
import { ControlLoop } from "../../monitors/fix/control-loop.ts";
import { cleanEnvironment, scratchFolder } from "./bot.ts";

/** A forge that keeps its pull requests in memory, over a real bare repository. */
export function memoryForge(url: string) {
  const prs = [];
  const find = (number) => prs[number - 1] ?? raise(`there is no pull request #${number}`);
  let lastId = 0;
  return {
    id: url,
    branch: "main",
    prs,
    remote: async () => ({ url }),
    listPullRequests: async (label, state) =>
      structuredClone(prs.filter((pr) => pr.labels.includes(label) && (pr.state === "open") === (state === "open"))),
    getPullRequest: async (number) => structuredClone(find(number)),
    async openPullRequest({ label, ...wanted }) {
      const number = prs.length + 1;
      const url = `https://forge.invalid/pull/${number}`;
      prs.push({ number, url, labels: [label], state: "open", fork: false, comments: [], ...wanted });
      return structuredClone(find(number));
    },
    async setBody(number, body) {
      find(number).body = body;
    },
    listComments: async (number) => structuredClone(find(number).comments),
    canWrite: async (user) => user !== "stranger",
    comment(number, body, more = {}) {
      find(number).comments.push({ id: `c${++lastId}`, author: "owner", bot: false, body, ...more });
    },
  };
}

/** An agent that runs the line of shell which `script` gives for its instructions. */
export function scriptedAgent(script: (instructions: string, turn: number) => string | Promise<string>) {
  const agent = {
    script,
    told: [],
    prepared: 0,
    async prepare() {
      agent.prepared++;
    },
    async executeAgent(instructions, { sandbox }) {
      agent.told.push(instructions);
      const { exitCode, output } = await sandbox.exec(await agent.script(instructions, agent.told.length));
      if (exitCode !== 0) raise(`the agent exited with ${exitCode}: ${output}`);
    },
  };
  return agent;
}

/** Reports each line of a top-level text file that has `BAD`, with the line as the message. */
export async function badLines(repo) {
  const { stdout } = await repo.exec("grep -Hn BAD *.txt");
  return [...stdout.matchAll(/^(.+?):(\d+):(.*)$/gm)].map(([, file, line, message]) => ({
    location: { file, line: Number(line) },
    message,
  }));
}

/** Mends the line that the instructions quote. */
export function mend(instructions: string): string {
  const [, file, line] = /^> (\S+):(\d+):/m.exec(instructions);
  return `sed -i '${line}s/BAD/good/' ${file}`;
}

/** A repository with a forge, and this process under a throw-away HOME until the test ends. */
export function makeProject(files: Record<string, string> = { "a.txt": "BAD\n" }) {
  const scratch = scratchFolder();
  const [work, bare, tmp] = ["work", "forge.git", "tmp"].map((name) => join(scratch, name));
  const env = { ...cleanEnvironment(join(scratch, "home")), TMPDIR: tmp, CONTROL_LOOP_SILENT: "1" };
  for (const name of Object.keys({ ...process.env, ...env })) vi.stubEnv(name, env[name]);
  onTestFinished(() => void vi.unstubAllEnvs());

  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(work, name)), { recursive: true });
    writeFileSync(join(work, name), text);
  }
  mkdirSync(tmp);
  const commit = "git -c user.name=owner -c user.email=owner@example.invalid commit -qm start";
  execFileSync("sh", ["-ec", `git init -qb main; git add -A; ${commit}; git clone -q --bare . ../forge.git`], {
    cwd: work,
    env,
  });

  const git = (...args) => execFileSync("git", args, { cwd: bare, env, encoding: "utf8", stdio: "pipe" }).trim();
  const forge = memoryForge(bare);
  const agent = scriptedAgent(mend);
  return {
    scratch,
    tmp,
    env,
    git,
    forge,
    agent,
    branches: () => git("for-each-ref", "--format=%(refname:short)").split("\n"),
    /** A file as a pull request has it. */
    fileIn: (number, path) => git("show", `${forge.prs[number - 1].branch}:${path}`),
    loop: ({ config = {}, ...parts } = {}) =>
      new ControlLoop({
        label: "No bad lines",
        sensor: badLines,
        actuator: new AgentPrActuator(),
        ...parts,
        config: { git: forge, agent, ...config },
      }),
  };
}

function raise(message: string): never {
  throw new Error(message);
}
