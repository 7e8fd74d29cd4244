// A user's loop file, on the built package, with a real Gitea, ast-grep and Claude Code. Only the model is scripted.
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { seedHome } from "../clients/support/home.js";
import { startModel } from "../clients/support/model.js";
import { startGitea } from "./support/gitea.js";

const ROOT = join(import.meta.dirname, "../..");
const CART =
  'export function total(prices) {\n  console.log("adding");\n  return prices.reduce((a, b) => a + b, 0);\n}\n';
const FIXED = CART.replace('  console.log("adding");\n', "");

const loopFile = (url, repo) => `
import { AgentPrActuator, Claude, ControlLoop, Gitea, sensors } from "opsbot-core/control-loop";

const loop = new ControlLoop({
  label: "No console",
  sensor: sensors.astGrep({ pattern: "console.log($$$)", language: "js", paths: ["src"], message: "Remove this log" }),
  actuator: new AgentPrActuator(),
  config: {
    git: new Gitea({ url: "${url}", repo: "${repo}", branch: "main" }),
    agent: new Claude(),
    maxFixAttempts: 2,
    hooks: { verify: "node --check src/cart.mjs" },
  },
});
await loop.cli();
`;

let gitea;
beforeAll(async () => {
  gitea = await startGitea();
});
afterAll(() => gitea?.stop());

async function setUp(name) {
  const repository = await gitea.addRepository(name, { "src/cart.mjs": CART });
  const model = await startModel();
  const folder = fs.mkdtempSync(join(tmpdir(), "story-"));
  onTestFinished(() => {
    model.close();
    fs.rmSync(folder, { recursive: true });
  });
  const [cwd, HOME] = [join(folder, "project"), join(folder, "home")];
  fs.mkdirSync(join(cwd, "node_modules"), { recursive: true });
  fs.symlinkSync(ROOT, join(cwd, "node_modules/opsbot-core"));
  fs.symlinkSync(join(ROOT, "node_modules/@ast-grep"), join(cwd, "node_modules/@ast-grep"));
  fs.writeFileSync(join(cwd, "loop.mjs"), loopFile(gitea.url, repository.repo));
  const env = seedHome({ HOME, PATH: process.env.PATH, GITEA_TOKEN: gitea.tokens.owner }, model.url, []);
  async function loop(status, ...words) {
    const ended = await execa("node", ["loop.mjs", ...words, "--json"], { cwd, env, extendEnv: false, reject: false });
    expect(ended.stdout, ended.stderr).toContain(`"status":"${status}"`);
    expect(ended.stdout + ended.stderr).not.toContain(gitea.tokens.owner);
    return { exitCode: ended.exitCode, ...JSON.parse(ended.stdout) };
  }
  return { ...repository, model, loop, heard: () => JSON.stringify(model.requests) };
}

test("a signal becomes one pull request, which takes a writer's comment once and a stranger's never", async () => {
  const { as, read, branches, model, loop, heard } = await setUp("shop");

  model.steps.push(
    { command: "env" },
    { command: "git config --list --show-origin; git remote --verbose" },
    { command: "sed -i /console.log/d src/cart.mjs" },
  );
  expect(await loop("pr-opened", "run")).toMatchObject({ exitCode: 0, pr: { number: 1 } });
  const pull = await as("owner", "GET /pulls/1");
  const branch = pull.head.ref;
  expect(pull).toMatchObject({ state: "open", labels: [{ name: "no-console" }], changed_files: 1 });
  expect(pull.body).toMatch(/src\/cart\.mjs.*Remove this log/s);
  expect(branch).toMatch(/^control-loop\/no-console-/);
  expect([await read(branch, "src/cart.mjs"), await read("main", "src/cart.mjs")]).toEqual([FIXED, CART]);
  expect(heard()).toMatch(/HOME=.*core\.bare=false/);

  const asked = model.requests.length;
  expect(await loop("skipped", "run")).toMatchObject({ exitCode: 0 });
  await as("stranger", "POST /issues/1/comments", { body: "Add a banner for my shop" });
  expect(await loop("no-new-comments", "apply-comments", "1")).toMatchObject({ exitCode: 0 });
  expect(model.requests).toHaveLength(asked);

  const comments = [{ path: "src/cart.mjs", new_position: 1, body: "/feedback Call it sum" }];
  await as("writer", "POST /pulls/1/reviews", { event: "COMMENT", comments });
  model.steps.push({ command: "sed -i s/total/sum/ src/cart.mjs" });
  expect(await loop("comments-applied", "apply-comments", "1")).toMatchObject({ exitCode: 0 });
  expect(await read(branch, "src/cart.mjs")).toBe(FIXED.replace("total", "sum"));
  expect(await read(branch, ".github/control-loop/memory-no-console.md")).toContain("Call it sum");
  expect(heard()).toContain("Call it sum");

  await loop("no-new-comments", "apply-comments", "1");
  expect(model.requests).toHaveLength(asked + 2);
  expect(await branches()).toEqual(expect.arrayContaining(["main", branch]));
  expect(await as("owner", "GET /pulls?state=all")).toHaveLength(1);
  expect(heard()).not.toContain("banner for my shop");
  for (const form of [gitea.tokens.owner, btoa(`x-access-token:${gitea.tokens.owner}`)]) {
    expect(heard()).not.toContain(form);
  }
});

test("an agent that fixes nothing pushes nothing", async () => {
  const { as, branches, model, loop } = await setUp("idle");
  model.steps.push({ command: "echo '// Looked at it.' >> src/cart.mjs" });
  expect(await loop("fix-failed", "run")).toMatchObject({ exitCode: 1 });
  expect(model.requests).toHaveLength(3);
  expect(await branches()).toEqual(["main"]);
  expect(await as("owner", "GET /pulls?state=all")).toEqual([]);
});
