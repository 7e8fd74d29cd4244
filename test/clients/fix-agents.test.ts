import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { Claude } from "../../monitors/fix/agents/claude.ts";
import { Codex } from "../../monitors/fix/agents/codex.ts";
import { asUser, originWith, workspaceOn } from "../support/workspace.ts";
import { newsOf, startModel } from "./support/model.js";

const { CLIENTS_PATH } = process.env;
const claudeAiOauth = { accessToken: "login", refreshToken: "stays-home", expiresAt: 4e12, scopes: ["user:inference"] };
const CLIENTS = [
  {
    name: "claude",
    Client: Claude,
    file: ".claude/.credentials.json",
    login: { claudeAiOauth, mcpOAuth: "stays-home" },
  },
  { name: "codex", Client: Codex, file: ".codex/auth.json", login: { OPENAI_API_KEY: "login" } },
];

async function setUp({ installed = true } = {}) {
  const model = await startModel();
  onTestFinished(model.close);
  const { home } = asUser({ ANTHROPIC_BASE_URL: model.url, OPENAI_BASE_URL: `${model.url}/v1` });
  if (installed) vi.stubEnv("PATH", `${CLIENTS_PATH}:${process.env.PATH}`);
  const opened = await workspaceOn(originWith({ "a.txt": "wrong\n" }), { env: { CLAUDE_CODE_MAX_RETRIES: "0" } });
  async function work(agent) {
    await agent.prepare(opened);
    await agent.executeAgent("Put it right: 第二.", opened);
  }
  return { ...opened, home, model, work };
}

describe.each(CLIENTS)("$name", ({ name, Client, file, login }) => {
  test("edits a file inside bubblewrap", async () => {
    const { model, work, workspace, sandbox, lines } = await setUp();
    model.steps.push({ command: "cat /proc/1/comm >a.txt" }, { text: "Fixed." });
    await work(new Client({ apiKey: "dummy", model: "strong-model" }));
    expect(await sandbox.readFile("a.txt")).toBe("bwrap\n");
    expect(await workspace.changes()).toEqual([{ path: "a.txt", kind: "modified" }]);
    expect(model.requests[0].model).toBe("strong-model");
    expect(newsOf(model.requests[0]).text).toContain("Put it right: 第二.");
    expect(lines).toEqual([`${name}: Fixed.`]);
  });

  test("uses the user's login, and fails with the client's own cause", async () => {
    const { home, model, work, sandbox } = await setUp();
    fs.mkdirSync(dirname(join(home, file)));
    fs.writeFileSync(join(home, file), JSON.stringify(login));
    model.steps.push(...Array(50).fill({ status: 400 }));
    await expect(work(new Client({ model: "strong-model" }))).rejects.toThrow(
      new RegExp(`^${name} failed with exit 1: .*Scripted failure`),
    );
    expect((await sandbox.exec(`cat ~/${file}`)).output).not.toContain("stays-home");
  });

  test("says when it is not installed", async () => {
    const { work } = await setUp({ installed: false });
    await expect(work(new Client())).rejects.toThrow(`${name} is not installed`);
  });
});

test("Claude Code takes its key from the environment, and may use its own file tools", async () => {
  const { model, work, sandbox } = await setUp();
  vi.stubEnv("ANTHROPIC_API_KEY", "dummy");
  const root = (await sandbox.exec("pwd")).stdout.trim();
  model.steps.push({ tool: "Write", input: { file_path: `${root}/b.txt`, content: "new" } });
  await work(new Claude());
  expect(await sandbox.readFile("b.txt")).toBe("new");
});

test("an agent is ended at its time limit", async () => {
  const { model, work } = await setUp();
  model.steps.push({ text: "Thinking", unfinished: true });
  await expect(work(new Claude({ apiKey: "dummy", timeoutSec: 1 }))).rejects.toThrow(
    "`claude` did not finish within 1",
  );
});
