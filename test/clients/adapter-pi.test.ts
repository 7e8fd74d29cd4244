import { expect, test } from "vitest";
import { until } from "../support/until.ts";
import { BAD, breakAndRepair, expectGuarded, expectLetGo, loseLauncher, makeProject } from "./support/adapted.ts";

const PI = ["--offline", "--approve", "--provider", "scripted", "--model", "scripted"];
const TOOLS = {
  write: (content) => ({ tool: "write", input: { path: "add.js", content } }),
  shell: (command) => ({ tool: "bash", input: { command } }),
};

test("Pi is told of a regression, denied the protected command and sent back to repair it", async () => {
  const project = await withPi("project");
  const told = breakAndRepair(project, TOOLS);
  expect(await project.start("pi", [...PI, "--print", "Work."])).toMatchObject({ code: 0, stdout: "Repaired.\n" });
  expectGuarded(await told);
});

test("Pi's status line follows a person's edit, and an agent that gets nowhere is let go", async () => {
  const project = await withPi("global");
  const terminal = await project.inTerminal("pi", PI);
  await until("the footer is green", async () => /✓ 1 passed/.test(await terminal.screen()));
  project.write("add.js", BAD);
  await until("the footer is red", async () => /✗ 1 failed: .*adds two numbers/.test(await terminal.screen()));
  await terminal.type("Work.");
  await expectLetGo(project, terminal);
});

test("Pi works on when the package is gone", async () => {
  const project = await withPi("project");
  loseLauncher(project, ".pi/extensions/opsbot-tests.js");
  project.model.steps.push(TOOLS.write(BAD), TOOLS.shell("touch shipped"));
  expect(await project.start("pi", [...PI, "--print", "Work."])).toMatchObject({ code: 0, stdout: "Done.\n" });
  expect(project.exists("shipped")).toBe(true);
});

async function withPi(scope) {
  const project = await makeProject();
  const scripted = {
    baseUrl: project.model.url,
    api: "anthropic-messages",
    apiKey: "dummy",
    models: [{ id: "scripted" }],
  };
  project.writeHome(".pi/agent/models.json", { providers: { scripted } });
  expect(await project.cli(`tests install --client pi --scope ${scope}`)).toMatchObject({ code: 0 });
  return project;
}
