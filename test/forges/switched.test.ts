// Loops written in the shapes of @bpinternal/overwatch's manual are type-checked against the built package, and run.
import { once } from "node:events";
import * as fs from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { packageRoot, run } from "../support/bot.ts";
import { makeProject } from "../support/fix.ts";
import { startGithub, TOKEN } from "./support/github.js";

const LOOPS = `
import { Actuator, Agent, AgentPrActuator, ControlLoop, Github, LoopOrchestrator, Notification, Slack, actuators, pickers, sensors } from "opsbot-core/control-loop";
import type { ActuatorInput, AgentContext, ControlLoopConfig, ControlLoopRunResult, InstructionBuilder, NotifyState, RepoHandle, SensorFn, Signal } from "opsbot-core/control-loop";

class Sed extends Agent {
  async executeAgent(instructions: string, ctx: AgentContext) {
    await ctx.writeFile("told.txt", instructions);
    await ctx.exec(process.env.EDIT!);
  }
}
class Quiet extends Notification {
  async send(_text: string, state?: NotifyState): Promise<NotifyState | void> { return state; }
}
class Listing extends Actuator {
  async act({ signals, log, displayLabel }: ActuatorInput): Promise<ControlLoopRunResult> {
    log.info(displayLabel + ": " + signals.map((each) => each.message).join(" / "));
    return { status: "clean" };
  }
}

const config: ControlLoopConfig = {
  maxOpenPrCount: 1,
  git: new Github({ repo: process.env.ORIGIN + "/acme/shop.git", branch: "main", key: process.env.KEY }),
  agent: new Sed(),
  hooks: { setup: "true", preCommit: "true" },
  sandbox: { apiKey: process.env.DAYTONA_API_KEY! },
  notifications: [
    new Slack({
      auth: { token: "xoxb-1" },
      channel: "#loops",
      baseUrl: process.env.SLACK,
      onSuccess: (context) => context.label + " opened " + context.url,
      onFailure: (reason) => reason,
      onCommentsApplied: () => null,
    }),
    new Quiet({ onFailure: (reason: string) => reason.toUpperCase() }),
  ],
};
const instructions: InstructionBuilder = (signal) => ({ instructions: "Mend " + (signal.location?.file ?? "it") });
const marked: SensorFn = async (repo: RepoHandle): Promise<Signal[]> =>
  (await repo.grep("FIXME:", ["src/"])).map(({ file, line, content }) => ({ location: { file, line }, message: content.trim(), priority: "low" }));
const lastFirst = (most: number) => (signals: Signal[]): Signal[] => [...signals].reverse().slice(0, most);
const thrown = sensors.astGrep({ pattern: "throw new Error($$$)", language: "ts", paths: ["src/"] });

new LoopOrchestrator()
  .register(new ControlLoop({ label: "Own Errors", config, sensor: thrown, actuator: new AgentPrActuator({ instructions }) }))
  .register(new ControlLoop({ label: "Marked", config, sensor: marked, picker: lastFirst(1), actuator: new Listing() }))
  .register(new ControlLoop({ label: "Scripted", config, sensor: sensors.script("./scan.mjs"), actuator: new Listing() }))
  .register(new ControlLoop({
    label: "Chained",
    config,
    sensor: sensors.grep({ pattern: "// FIXME:", paths: ["src"], message: (match) => match.content.trim() }),
    picker: pickers.chain(pickers.busiestFile(), lastFirst(2), pickers.count(1)),
    actuator: new actuators.AgentPrActuator({ instructions: actuators.fromFile("./style.md") }),
  }))
  .run();
`;

async function slackServer() {
  const posted = [];
  const server = createServer((request, response) => {
    void json(request).then(({ text }) => response.end(JSON.stringify({ ok: true, ts: `${posted.push(text)}.0` })));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return { posted, url: `http://127.0.0.1:${server.address().port}` };
}

test("they compile, fix, report and notify", async () => {
  const project = makeProject({ "src/a.ts": '// FIXME: one\n// FIXME: two\nthrow new Error("no");\n' });
  const [github, slack] = [await startGithub(), await slackServer()];
  const cwd = join(project.scratch, "loops");
  fs.mkdirSync(join(cwd, "node_modules"), { recursive: true });
  fs.symlinkSync(packageRoot, join(cwd, "node_modules/opsbot-core"));
  for (const scope of ["@ast-grep", "@types"])
    fs.symlinkSync(join(packageRoot, "node_modules", scope), join(cwd, "node_modules", scope));
  const files = {
    "loops.mts": LOOPS,
    "scan.mjs": 'export default async () => [{ message: "scanned" }];',
    "style.md": "Keep it short.",
  };
  for (const [name, text] of Object.entries(files)) fs.writeFileSync(join(cwd, name), text);
  const env = {
    ...project.env,
    CONTROL_LOOP_SILENT: "",
    ORIGIN: new URL(github.url).origin,
    KEY: TOKEN,
    SLACK: slack.url,
    GIT_CONFIG_COUNT: "1",
    GIT_CONFIG_KEY_0: `url.${project.forge.id}.insteadOf`,
    GIT_CONFIG_VALUE_0: "https://github.test/acme/shop.git",
  };
  const node = (args, EDIT = "true") => run(process.execPath, args, { cwd, env: { ...env, EDIT } });
  const tsc = join(packageRoot, "node_modules/typescript/bin/tsc");
  expect(await node([tsc, "--strict", "--types", "node", "--module", "node16", "loops.mts"])).toMatchObject({
    code: 0,
    stdout: "",
  });
  const loop = (slug, edit) => node(["loops.mjs", "run", slug], edit);

  expect(await loop("own-errors")).toMatchObject({ code: 1, stdout: expect.stringMatching(/^fix-failed/) });
  expect(await loop("own-errors", "sed -i s/Error/Fault/ src/a.ts")).toMatchObject({ code: 0 });
  expect((await loop("own-errors")).stdout).toMatch(/^skipped/);
  expect(slack.posted).toEqual([
    expect.stringMatching(/^Own Errors: nothing was pushed/),
    `Own Errors opened ${github.pulls[0].html_url}`,
  ]);

  expect(await loop("marked")).toMatchObject({ code: 0, stderr: expect.stringContaining("Marked: // FIXME: two\n") });
  expect((await loop("scripted")).stderr).toContain("Scripted: scanned");
  expect((await loop("chained", "sed -i /two/d src/a.ts")).stdout).toMatch(/^pr-opened/);
  expect(project.git("show", `${github.pulls[1].head.ref}:told.txt`)).toMatch(/^Keep it short\..*FIXME: two/s);
});
