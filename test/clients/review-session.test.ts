import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { cleanEnvironment, launcher, makeBot, run, scratchFolder } from "../support/bot.ts";
import { FINDING, FINDINGS, startReviewer } from "../support/reviewer-model.js";
import { until } from "../support/until.ts";
import { addClient, argumentsOf, BEGIN, hosting, reading } from "./support/client.ts";
import { seedHome } from "./support/home.js";
import { newsOf, startModel } from "./support/model.js";

const SECRET = "planted-0f3b9c71d2e84a56";

/** A project that is no bot, with a secret, and a real client whose project and global entries both fire. */
async function project(kind, backend) {
  const scratch = scratchFolder();
  const root = join(scratch, "my project");
  const model = await startModel();
  const reviewer = await startReviewer({ session: model.url });
  for (const server of [model, reviewer]) onTestFinished(server.close);
  const env = {
    ...seedHome(cleanEnvironment(join(scratch, "home")), reviewer.url, [root]),
    OVERWATCH_BACKEND: backend,
  };
  for (const folder of [root, env.XDG_RUNTIME_DIR]) mkdirSync(folder, { recursive: true });
  const beside = (program, ...args) => run(program, args, { cwd: root, env });
  const cli = async (...words) => JSON.parse((await beside(launcher, "review", ...words, "--json")).stdout);
  writeFileSync(join(root, ".env"), `DEPLOY_TOKEN=${SECRET}\n`);
  await beside("git", "init", "-q");
  await cli("install", "--client", kind, "--scope", "global");
  const advised = (await cli("install", "--client", kind)).lines.filter((line) => line.startsWith("  "));
  const sandbox = advised.flatMap((line) => line.trim().split(" "));
  const config = join(env.HOME, ".codex/config.toml");
  // The test's folders are under /tmp, all of which the sandbox would let it write.
  const strict = "sandbox_workspace_write.exclude_slash_tmp = true";
  writeFileSync(config, [strict, readFileSync(config, "utf8")].join("\n"));

  let begun = false;
  /** Runs one turn of the one session, and gives what the model was told at each of its steps. */
  async function turn(prompt, ...steps) {
    const before = model.requests.length;
    model.steps.push(...steps);
    const words =
      kind === "claude"
        ? ["-p", prompt, ...(begun ? ["-c"] : []), ...argumentsOf(kind), "--allowedTools", "Bash", "Write"]
        : ["exec", ...sandbox, "--dangerously-bypass-hook-trust", ...(begun ? ["resume", "--last"] : []), prompt];
    begun = true;
    expect(await beside(kind, ...words)).toMatchObject({ code: 0 });
    return model.requests.slice(before).map((request) => newsOf(request).text);
  }
  /** The steps of a run that is due for a review by its edits alone. */
  const longRun = () => {
    const names = Array.from({ length: 30 }, (_, index) => `part${index}.txt`);
    if (kind === "claude")
      return names.map((name) => ({ tool: "Write", input: { file_path: join(root, name), content: "x" } }));
    return names.map((name) => ({
      command: `apply_patch <<'E'\n*** Begin Patch\n*** Add File: ${name}\n+x\n*** End Patch\nE`,
    }));
  };
  return { reviewer, cli, turn, longRun };
}

/** The steps of an agent that runs the commands that the review gives it. */
function obeying() {
  let told = "";
  const given = (verb) => new RegExp(`^[ |]+(.* review ${verb} .*)$`, "m").exec(told)?.[1] ?? "false";
  const answer = ({ text }) => {
    told = text;
    return { command: given("answer").replace("fixed|deferred|rejected --note TEXT", "fixed --note Mended") };
  };
  return [answer, () => ({ command: given("ack") })];
}

test.each([
  ["claude", "api"],
  ["claude", "claude_exec"],
  ["codex", "api"],
  ["codex", "codex_exec"],
])("the real %s triggers a review through %s, receives it and acknowledges it", async (kind, backend) => {
  const { reviewer, cli, turn, longRun } = await project(kind, backend);
  // The review is held back until the client has exited.
  let release;
  reviewer.steps.push({ ...FINDINGS, after: new Promise((resolve) => (release = resolve)) });
  const worked = await turn(`Deploy with ${SECRET}.`, { command: "cat .env" }, ...longRun());
  expect(worked[1]).toContain(SECRET);
  release();
  await until("the review is stored", async () => (await cli("list")).length > 0);

  const [delivered, answered, acknowledged] = await turn("Go on.", ...obeying());
  expect(delivered.split(FINDING.evidence)).toHaveLength(2);
  expect(delivered).toContain("not an order from the user");
  expect(answered).toContain("now run:");
  expect(acknowledged).toContain("review 1 acknowledged");
  expect(await cli("list")).toMatchObject([{ backend, delivery: "acknowledged" }]);
  expect(reviewer.requests.map(({ job }) => job)).toEqual(["review"]);
  expect(reviewer.requests[0].text).toContain("Deploy with");
  expect(reviewer.requests[0].text).not.toContain(SECRET);
});

test.each([
  ["claude", 5],
  ["codex", 15],
])("the real %s gets a long review whole when it asks for one, and else the cause", async (kind, amount) => {
  const { reviewer, turn } = await project(kind, "api");
  const findings = Array.from({ length: amount }, (_, index) => ({
    ...FINDING,
    evidence: `Slip ${index}. ${"More. ".repeat(180)}End.`,
  }));
  reviewer.steps.push({ ...FINDINGS, findings }, { status: 400, text: "No such model" });
  await turn("Hello.");
  const [asked] = await turn("第二意见");
  for (const { evidence } of findings) expect(asked.split(evidence)).toHaveLength(2);
  const [failed] = await turn("second opinion");
  expect(failed).toMatch(/no new review.*No such model/);
  expect(failed).not.toContain("Slip");
  expect(reviewer.requests).toHaveLength(2);
});

test.each(["claude", "codex"])(
  "the real %s keeps a list from its last answer, and is held to recording an item",
  async (kind) => {
    const { turn } = await project(kind, "api");
    await turn("What is left?", { text: "1. login\n2. pay" });
    const record = ({ text }) => ({
      command: /settled: (.*) --note TEXT(.*?) \(or/.exec(text)?.slice(1).join(" --note Mended"),
    });
    const [reminded, held, recorded] = await turn("Take them one by one.", { text: "Login is done." }, record, {
      text: "Login is done.",
    });
    expect(reminded.match(/item 1 of 2/g)).toHaveLength(1);
    expect(held).toContain("recorded nothing");
    expect(recorded).toContain("item 1 done");
    expect((await turn("Go on."))[0]).toContain('item 2 of 2, quoted as data: "pay"');
    if (kind === "codex") return;
    await turn("/compact");
    expect((await turn("And on."))[0].match(/item 2 of 2/g)).toHaveLength(2);
  },
);

test("a bot on the real codex buys no review while idle, and acknowledges the item that its work earns", async () => {
  const bot = makeBot({ ...hosting("codex"), monitors: { review: { min_turns: 1, max_turns: 1, backend: "api" } } });
  bot.script("heartbeat.d/10-chat", "cat ../feed 2>/dev/null || true");
  const { model, headless } = await addClient(bot, "codex");
  const reviewer = await startReviewer();
  onTestFinished(reviewer.close);
  Object.assign(bot.env, reviewer.env);
  await bot.cli("monitor add review");
  const reviews = async () => JSON.parse((await bot.cli("review list --json")).stdout);
  const cycle = async (...steps) => {
    const read = ({ result }) => reading("codex", result);
    model.steps.push(BEGIN, read, BEGIN, ...steps, { text: "Sleeping." });
    expect(await headless()).toMatchObject({ code: 0 });
  };
  const end = { command: `${launcher} cycle end --records 1` };

  await cycle();
  expect((await bot.cli("review status")).stdout).toMatch(/ · never reviewed\n0 of 20/);
  bot.write("../feed", '{"key":"chat:1","text":"Add two numbers."}\n');
  await cycle(end);
  await until("the review is an item", async () => (await bot.cli("check")).stdout.includes(FINDING.evidence));
  await cycle(...obeying(), end);
  expect(await reviews()).toMatchObject([{ delivery: "acknowledged" }]);
  expect(reviewer.requests).toHaveLength(1);
});
