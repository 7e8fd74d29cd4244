import { existsSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { ControlLoop } from "../../../../monitors/fix/control-loop.ts";
import { LoopOrchestrator } from "../../../../monitors/fix/orchestrator.ts";
import { packageRoot, run } from "../../../support/bot.ts";
import { makeProject } from "../../../support/fix.ts";
import { until } from "../../../support/until.ts";

async function captured(command) {
  const output = { stdout: "", stderr: "" };
  const spies = Object.keys(output).map((name) =>
    vi.spyOn(process[name], "write").mockImplementation((text, done) => {
      output[name] += text;
      done?.();
    }),
  );
  try {
    await command();
    return { ...output, code: process.exitCode ?? 0 };
  } finally {
    process.exitCode = undefined;
    for (const spy of spies) spy.mockRestore();
  }
}

test("a dry run narrates, prints one line and changes nothing", async () => {
  const { loop, agent, env } = makeProject();
  vi.stubEnv("CONTROL_LOOP_SILENT", undefined);
  expect(await captured(() => loop().cli(["run", "--dry-run"]))).toEqual({
    code: 0,
    stdout: "skipped · no-bad-lines · dry run: found 1 signal, 0 claimed by pull requests; would fix a.txt:1: BAD\n",
    stderr: expect.stringContaining("[no-bad-lines] picked a.txt:1: BAD\n"),
  });
  expect([agent.prepared, existsSync(env.HOME)]).toEqual([0, false]);
});

test("the orchestrator lists, routes and polls", async () => {
  const { loop, forge, agent } = makeProject();
  const all = new LoopOrchestrator().register(loop({ label: "Idle", sensor: () => [] })).register(loop());
  const cli = (...words) => captured(() => all.run(words));
  expect(() => all.register(loop({ label: "idle!" }))).toThrow("share the slug idle");
  expect((await cli("list")).stdout).toBe("idle\tIdle\nno-bad-lines\tNo bad lines\n");
  expect(await cli("run", "idel")).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/^no-matching-loop.*"idle"/),
  });
  expect(await cli("run", "no-bad-lines")).toMatchObject({ code: 0, stderr: "" });
  expect((await cli("apply-comments", "1")).stdout).toMatch(/^no-new-comments · no-bad-lines/);

  forge.comment(1, "More.");
  agent.script = () => "echo more >> a.txt";
  const lines = (await cli("poll", "--json")).stdout.trim().split("\n");
  expect(lines.map((line) => JSON.parse(line).status)).toEqual(["clean", "comments-applied", "skipped"]);
  forge.prs[0].labels = [];
  expect(await cli("apply-comments", "1")).toMatchObject({ code: 1, stdout: expect.stringMatching(/^no-matching/) });
  expect(await cli("apply-comments", "2")).toMatchObject({ code: 1, stdout: expect.stringMatching(/^error/) });
});

test("bad usage says what is wrong and runs nothing", async () => {
  const loop = makeProject().loop();
  for (const [words, said] of [
    [[], "Give a command."],
    [["rnu"], 'Did you mean "run"?'],
    [["run", "--dryrun"], "--dryrun"],
    [["poll", "--dry-run"], "poll has no --dry-run"],
    [["apply-comments"], "takes one <pr>"],
    [["apply-comments", "1e3"], "not a pull request's number"],
  ]) {
    expect(await captured(() => loop.cli(words))).toEqual({
      code: 1,
      stdout: "",
      stderr: expect.stringContaining(said),
    });
  }
});

test("a bad definition names every fault", () => {
  const config = { maxFixAttempts: 0, branchPrefix: "a b", hooks: { precommit: "x" }, env: { KEY: undefined } };
  expect(() => new ControlLoop({ label: "!", sensor: [], config })).toThrowErrorMatchingInlineSnapshot(`
    [TypeError: This control loop cannot run:
      label must be text with 1 to 50 letters, digits and spaces
      sensor must be a function, such as sensors.grep(…)
      actuator must be an Actuator, such as new AgentPrActuator()
      config.git must be a GitSource, such as new Github(…)
      config.agent must be an Agent, such as new Claude()
      config.maxFixAttempts must be a whole number from 1 up
      config.branchPrefix must be the start of a branch's name, such as bots/fix
      config.hooks has no option "precommit". Did you mean "preCommit"?
      config.env.KEY must be text; is the variable set?]
  `);
  expect(() => new ControlLoop()).toThrow("the definition must be an object");
});

test.for(["SIGINT", "SIGTERM"])("%s destroys the sandbox and pushes nothing", async (signal) => {
  const { scratch, env, tmp, forge, branches } = makeProject();
  const file = join(scratch, "loop.mjs");
  const source = `
    import { AgentPrActuator, ControlLoop } from "opsbot-core/control-loop";
    const none = async () => [];
    const git = { id: "x", branch: "main", remote: async () => ({ url: process.argv[2] }), listPullRequests: none,
      getPullRequest: none, openPullRequest: none, setBody: none, listComments: none, canWrite: none };
    const agent = { prepare: none, executeAgent: (_, { sandbox }) => sandbox.exec("touch working; sleep 600") };
    const sensor = async (repo) => ((await repo.glob("working")).length ? [] : [{ message: "idle" }]);
    await new ControlLoop({ label: "x", sensor, actuator: new AgentPrActuator(), config: { git, agent } }).cli(["run"]);`;
  writeFileSync(file, source);
  mkdirSync(join(scratch, "node_modules"));
  symlinkSync(packageRoot, join(scratch, "node_modules/opsbot-core"));

  const running = run(process.execPath, [file, forge.id], { env, cwd: scratch });
  onTestFinished(() => void running.child.kill());
  await until("the agent works", () => readdirSync(tmp, { recursive: true }).some((path) => path.endsWith("working")));
  running.child.kill(signal);
  expect(await running).toMatchObject({ signal, stdout: "" });
  expect([readdirSync(tmp), branches()]).toEqual([[], ["main"]]);
});
