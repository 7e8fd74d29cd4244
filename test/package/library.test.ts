import * as fs from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { makeBot, packageRoot, run } from "../support/bot.ts";
import { copyOfSource, REGISTRY, succeed } from "./support.ts";

const BOTH_WAYS = `
  import * as imported from "opsbot-core/control-loop";
  import { createRequire } from "node:module";
  const required = createRequire(import.meta.url)("opsbot-core/control-loop");
  console.log(Object.keys(required).filter((name) => imported[name] === required[name]).sort().join(" "));`;

const TYPED = `
  import { AgentPrActuator, Claude, ControlLoop, Github, pickers, sensors, Slack, type Signal } from "opsbot-core/control-loop";
  export const loop = new ControlLoop({
    label: "No logs",
    sensor: sensors.astGrep({ pattern: "console.log($A)", paths: ["src"], message: (match) => match.text }),
    picker: pickers.busiestFile(3),
    actuator: new AgentPrActuator(),
    config: {
      git: new Github({ repo: "a/b", branch: "main" }),
      agent: new Claude(),
      notifications: new Slack({ auth: { token: process.env.TOKEN }, channel: "c", onSuccess: ({ pr }) => pr?.url }),
    },
  });
  // @ts-expect-error There is no such priority.
  export const signal: Signal = { message: "m", priority: "urgent" };`;

/** A loop in TypeScript, with a sensor in TypeScript, whose agent changes nothing. */
const TYPED_LOOP = `
  import { AgentPrActuator, ControlLoop, type GitSource, sensors } from "opsbot-core/control-loop";
  const refuse = () => Promise.reject(new Error("No pull request was expected."));
  const git: GitSource = {
    id: "bot", branch: "main", remote: async () => ({ url: process.cwd() }), listPullRequests: async () => [],
    getPullRequest: refuse, openPullRequest: refuse, setBody: refuse, listComments: refuse, canWrite: refuse,
  };
  await new ControlLoop({
    label: "Typed",
    sensor: async (repo) => [
      ...(await sensors.script("sensor.ts")(repo)),
      ...(await sensors.astGrep({ pattern: "alert($A)", paths: ["."] })(repo)),
    ],
    picker: (signals) => signals,
    actuator: new AgentPrActuator(),
    config: { git, agent: { async prepare() {}, async executeAgent() {} } },
  }).cli();`;

test("an installed package is imported, required and type-checked, and runs a loop in TypeScript", async () => {
  const user = makeBot({ monitors: { fix: { file: "loop.mts" } } });
  const env = { ...user.env, ...REGISTRY };
  const inProject = (program, ...args) => succeed(run(program, args, { cwd: user.root, env }));
  const install = (...names) => inProject("npm", "install", "--prefer-offline", "--ignore-scripts", ...names);
  const source = await copyOfSource(join(user.scratch, "source"), "library", env);
  const tarball = (await succeed(run("npm", ["pack", "--silent", "--prefer-offline"], { cwd: source, env }))).trim();
  user.write("package.json", "{}");
  await install(join(source, tarball));
  // The optional peers stay out.
  expect(fs.readdirSync(user.path("node_modules")).filter((name) => !name.startsWith("."))).toEqual(["opsbot-core"]);

  user.write("both.mjs", BOTH_WAYS);
  expect((await inProject("node", "both.mjs")).trim()).toBe(
    "Actuator Agent AgentPrActuator Claude Codex ControlLoop Gitea Github LoopOrchestrator Notification Slack actuators pickers sensors",
  );

  await install("@types/node@20", "tsx@4", "@ast-grep/cli@0.51.3");
  for (const name of ["user.mts", "user.cts"]) user.write(name, TYPED);
  const tsc = [join(packageRoot, "node_modules/typescript/bin/tsc"), "--noEmit", "--strict", "--types", "node"];
  await inProject("node", ...tsc, "--module", "node16", "user.mts", "user.cts");
  await inProject("node", ...tsc, "--module", "preserve", "user.mts");

  user.write("loop.mts", TYPED_LOOP);
  user.write("sensor.ts", 'export default (): { message: string }[] => [{ message: "from TypeScript" }];');
  user.write("app.js", "alert(1);");
  user.git("add", "app.js");
  user.git("commit", "-qm", "App");
  expect(await inProject(user.path("node_modules/.bin/opsbot-core"), "monitor", "run", "fix")).toMatch(
    /^fix-failed · typed · .*from TypeScript \(and 1 more\)/,
  );
}, 600_000);
