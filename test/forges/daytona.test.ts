import * as fs from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { Claude } from "../../monitors/fix/agents/claude.ts";
import { startModel } from "../clients/support/model.js";
import { cleanEnvironment, scratchFolder } from "../support/bot.ts";
import { sandboxCases } from "../support/sandbox-cases.ts";
import { asUser, originWith, workspaceOn } from "../support/workspace.ts";
import { DAYTONA_KEY, startDaytona } from "./support/daytona.js";

const { DAYTONA_PROJECT = "", CLIENTS_PATH } = process.env;

/** A user whose loop file lies in a project that has the SDK. */
async function setUp(variables = {}) {
  asUser(variables);
  const { argv } = process;
  process.argv = [process.execPath, join(DAYTONA_PROJECT, "loop.mjs")];
  const home = scratchFolder();
  const env = cleanEnvironment(home);
  const { apiUrl, state, close } = await startDaytona({ ...env, TMPDIR: home, PATH: `${home}/bin:${env.PATH}` });
  onTestFinished(() => {
    process.argv = argv;
    close();
  });
  return { home, state, sandbox: { apiKey: DAYTONA_KEY, apiUrl, snapshot: "node-22" } };
}

sandboxCases(async (files, config) => {
  const { sandbox } = await setUp();
  return workspaceOn(originWith(files), { ...config, sandbox });
});

test("installs the agent, publishes its work and deletes the sandbox, which never gets the forge's token", async () => {
  const model = await startModel();
  onTestFinished(model.close);
  const { home, state, sandbox: settings } = await setUp({ ANTHROPIC_BASE_URL: model.url });
  // There is no registry here, so this npm puts the pinned client where the real one would.
  fs.mkdirSync(join(home, "bin"));
  const npm = `#!/bin/sh\nmkdir -p "$4/bin" && ln -s ${CLIENTS_PATH}/claude "$4/bin/claude"`;
  fs.writeFileSync(join(home, "bin/npm"), npm, { mode: 0o755 });
  const origin = originWith({ "a.txt": "wrong\n" });
  const remote = { url: origin.url, auth: { username: "bot", password: "token-of-the-forge" } };
  const { sandbox, workspace, log, lines } = await workspaceOn(remote, { sandbox: settings });
  expect(sandbox.kind).toBe("daytona");
  expect(state.created).toMatchObject([{ snapshot: "node-22", autoStopInterval: 30, autoDeleteInterval: 0 }]);

  const agent = new Claude({ apiKey: "dummy" });
  await agent.prepare({ sandbox, log });
  expect(lines).toContain("Installing @anthropic-ai/claude-code in the sandbox.");
  // Longer than one request waits.
  model.steps.push({ command: "sleep 21; echo right >a.txt" });
  await agent.executeAgent("Fix it.", { sandbox, log });
  await workspace.publish({ branch: "fix", message: "Fix" });
  expect(origin.git("show", "fix:a.txt")).toBe("right");
  await workspace.destroy();
  expect(state.deleted).toBe(1);
  expect(state.received).not.toContain("token-of-the-forge");
});

test("names a refused key, which may come from the environment", async () => {
  const { apiUrl } = (await setUp({ DAYTONA_API_KEY: "wrong" })).sandbox;
  await expect(workspaceOn(originWith({ a: "" }), { sandbox: { apiUrl } })).rejects.toThrow(
    /^Daytona did not create a sandbox: .*Invalid credentials/,
  );
});

test("deletes a sandbox in which the clone fails", async () => {
  const { home, state, sandbox } = await setUp();
  fs.mkdirSync(join(home, "bin"));
  fs.writeFileSync(join(home, "bin/git"), "#!/bin/sh\necho Disk full >&2; exit 1", { mode: 0o755 });
  await expect(workspaceOn(originWith({ a: "" }), { sandbox })).rejects.toThrow(
    "Cannot clone in the sandbox: Disk full",
  );
  expect(state.deleted).toBe(1);
});
