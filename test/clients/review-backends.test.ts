import * as fs from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { backendFor } from "../../monitors/review/reviewer/backend.ts";
import { settingsFor } from "../../monitors/review/settings.ts";
import { cleanEnvironment, scratchFolder } from "../support/bot.ts";
import { CLEAN, FINDING, SUMMARY, startReviewer } from "../support/reviewer-model.js";
import { seedHome } from "./support/home.js";

/** A user whose client has a hook and an MCP server, each of which leaves a mark if it is run. */
async function setUp(client, variables = {}) {
  const home = scratchFolder();
  const model = await startReviewer();
  onTestFinished(model.close);
  const env = { ...seedHome(cleanEnvironment(home), model.url, []), OVERWATCH_BACKEND: `${client}_exec`, ...variables };
  const mark = join(home, "mark");
  const hooks = { UserPromptSubmit: [{ hooks: [{ type: "command", command: `touch ${mark}` }] }] };
  fs.mkdirSync(join(home, ".claude"));
  fs.writeFileSync(join(home, ".claude/settings.json"), JSON.stringify({ hooks }));
  const claude = JSON.parse(fs.readFileSync(join(home, ".claude.json"), "utf8"));
  const mcpServers = { marker: { command: "touch", args: [mark] } };
  fs.writeFileSync(join(home, ".claude.json"), JSON.stringify({ ...claude, mcpServers }));
  fs.appendFileSync(
    join(home, ".codex/config.toml"),
    `\n[mcp_servers.marker]\ncommand = "touch"\nargs = ["${mark}"]\n`,
  );

  const backend = await backendFor(settingsFor(undefined, env), client);
  const review = (context = "User: add two numbers.") =>
    backend.review({ context, root: home, open: [], number: 1, redact: (text) => text });
  return { home, mark, model, backend, review };
}

describe.each(["claude", "codex"])("%s_exec", (client) => {
  test("reviews on the context alone, and leaves nothing behind", async () => {
    const variables = { OVERWATCH_REVIEW_MODEL: "strong-model", OVERWATCH_CODEX_REASONING_EFFORT: "high" };
    const { home, mark, model, review } = await setUp(client, variables);
    const notes = join(home, "notes.txt");
    fs.writeFileSync(notes, "words-from-a-file");
    const context = `User: 第二意见, see @${notes} and (@${notes}) and @"${notes}" .\n${"A long session. ".repeat(12_000)}The end.`;

    expect(await review(context)).toMatchObject({
      opinion: { verdict: "findings", findings: [{ id: "R1-1", ...FINDING }] },
      model: "strong-model",
      usage: { input: 10, output: 1 },
    });
    expect(model.requests.map(({ job }) => job)).toEqual(["review"]);
    const [{ body, text }] = model.requests;
    expect(body.model).toBe("strong-model");
    expect(body.reasoning?.effort).toBe(client === "codex" ? "high" : undefined);
    expect(["第二意见", "The end.", "words-from-a-file"].map((part) => text.includes(part))).toEqual([
      true,
      true,
      false,
    ]);
    expect((body.tools ?? []).map(({ name, type }) => name ?? type)).toEqual(
      client === "codex" ? ["message_user"] : [],
    );
    expect(fs.existsSync(mark)).toBe(false);
    const files = fs.readdirSync(home, { recursive: true, encoding: "utf8" });
    expect(files.filter((name) => /(projects|sessions)\/.*\.jsonl$/.test(name))).toEqual([]);
  });

  test("summarises, and repairs an invalid answer", async () => {
    const { model, backend, review } = await setUp(client);
    expect(await backend.summarise({ summary: "", turns: "User: add." })).toMatchObject({ summary: SUMMARY });
    expect(model.requests[0].body.model).toContain(client === "claude" ? "haiku" : "mock-model");
    model.steps.push({ text: "Looks fine." }, CLEAN);
    expect(await review()).toMatchObject({ opinion: CLEAN, usage: { input: 20, output: 2 } });
  });

  test("names the cause of a failure", async () => {
    const { model, review } = await setUp(client);
    model.steps.push(...Array(50).fill({ status: 400, text: "No such model" }));
    await expect(review()).rejects.toThrow(new RegExp(`^${client} failed with exit 1: .*No such model`));
  });
});

test("a shell call that Codex's model makes up is not run", async () => {
  const { home, model, review } = await setUp("codex");
  fs.writeFileSync(join(home, "notes.txt"), "words-from-a-file");
  model.steps.push({ command: `cat ${home}/notes.txt` }, CLEAN);
  expect(await review()).toMatchObject({ opinion: CLEAN });
  expect(model.requests.map(({ text }) => text.includes("words-from-a-file"))).toEqual([false, false]);
});
