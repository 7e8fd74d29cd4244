import { expect, test } from "vitest";
import { until } from "../support/until.ts";
import { BAD, breakAndRepair, expectGuarded, expectLetGo, loseLauncher, makeProject } from "./support/adapted.ts";

const RUN = ["run", "--standalone", "--auto", "Work."];
const TOOLS = {
  write: (content) => ({ tool: "write", input: { path: "add.js", content } }),
  shell: (command) => ({ tool: "shell", input: { command } }),
};

test("OpenCode 2 is told of a regression, denied the protected command and sent back to repair it", async () => {
  const project = await withOpenCode("project");
  const told = breakAndRepair(project, TOOLS);
  expect(await project.start("opencode2", RUN)).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("Repaired."),
  });
  expectGuarded(await told);
});

test("so is OpenCode 1, while it stays open", async () => {
  const project = await withOpenCode("global");
  const told = breakAndRepair(project, {
    write: (content) => ({ tool: "write", input: { filePath: project.path("add.js"), content } }),
    shell: (command) => ({ tool: "bash", input: { command, description: "Ship" } }),
  });
  const terminal = await project.inTerminal("opencode1", ["--prompt", "Work."]);
  expectGuarded(await told);
  await until("the turn is over", async () => /Repaired\./.test(await terminal.screen()));
});

test.for([
  { name: "opencode1", flags: [] },
  { name: "opencode2", flags: ["--standalone"] },
])("$name lets go of an agent that gets nowhere, and says so", async ({ name, flags }) => {
  const project = await withOpenCode("global");
  project.write("add.js", BAD);
  await expectLetGo(project, await project.inTerminal(name, [...flags, "--prompt", "Work."]));
});

test("OpenCode works on when the package is gone", async () => {
  const project = await withOpenCode("project");
  loseLauncher(project, ".opencode/plugins/opsbot-tests.js");
  project.model.steps.push(TOOLS.write(BAD), TOOLS.shell("touch shipped"));
  expect(await project.start("opencode2", RUN)).toMatchObject({ code: 0, stdout: expect.stringContaining("Done.") });
  expect(project.exists("shipped")).toBe(true);
});

async function withOpenCode(scope) {
  const project = await makeProject();
  const options = { baseURL: `${project.model.url}/v1`, apiKey: "dummy" };
  project.writeHome(".config/opencode/opencode.json", {
    model: "scripted/scripted",
    provider: { scripted: { npm: "@ai-sdk/anthropic", options, models: { scripted: {} } } },
  });
  Object.assign(project.env, {
    OPENCODE_DISABLE_MODELS_FETCH: "1",
    OPENCODE_DISABLE_AUTOUPDATE: "1",
    npm_config_offline: "true",
  });
  expect(await project.cli(`tests install --client opencode --scope ${scope}`)).toMatchObject({ code: 0 });
  return project;
}
