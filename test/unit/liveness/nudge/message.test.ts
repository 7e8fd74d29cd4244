import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { isFromPerson } from "../../../../src/agent/hooks/events.ts";
import { loopMessage } from "../../../../src/clients/loop-message.ts";
import { observeInbox } from "../../../../src/liveness/agent-inbox.ts";
import { decideNudge } from "../../../../src/liveness/nudge/decide.ts";
import { sendLoopMessage } from "../../../../src/liveness/nudge/message.ts";
import { decideWatchdog } from "../../../../src/liveness/watchdog/decide.ts";
import { NO_ALERTS } from "../../../../src/state/alerts.ts";
import { openBot } from "../../../../src/state/bot/open.ts";
import { sessions } from "../../../../src/state/sessions.ts";
import { findRepo } from "../../../../src/system/git/repo.ts";
import { identify } from "../../../../src/system/process/identity.ts";
import { readProcess } from "../../../../src/system/process/list.ts";
import { makeBot } from "../../../support/bot.ts";
import { useEnvironment } from "../../../support/clocked-bot.ts";
import { agentThatIs, at, factsWith, healthWith, NOW, OVERDUE, promptAt } from "../../../support/facts.ts";

const OPEN = { state: "open", typedAt: at(-2) };
const resting = (state, inbox, more = {}) => ({
  ...OVERDUE,
  agent: agentThatIs(state, { atRest: true }),
  inbox,
  ...more,
});

test.each([
  ["a left draft", resting("draft", OPEN), { action: "prompt", byInbox: true }, []],
  ["copy mode", resting("unknown", OPEN), { action: "prompt", byInbox: true }, []],
  ["a draft being typed", resting("draft", { ...OPEN, typedAt: at(-1) }), { reason: "draft", nextAt: at(1) }, []],
  ["a closed inbox", resting("draft", { state: "closed", why: "no" }), { reason: "draft" }, ["draft"]],
  ["no inbox", resting("unknown", undefined), { reason: "unknown" }, ["unknown"]],
  ["no cycle after it", resting("draft", OPEN, { unanswered: [promptAt(-3)] }), { reason: "cooldown" }, ["unanswered"]],
])("the nudge and the watchdog agree on %s", (_, changes, decision, causes) => {
  const facts = factsWith(changes);
  expect(decideNudge(facts, NOW)).toMatchObject(decision);
  expect(decideWatchdog(facts, healthWith(), NO_ALERTS, NOW).findings.map(({ cause }) => cause)).toEqual(causes);
});

test.each([
  ["Run.", "Run."],
  ["/loop Run.", "Run.\n\nThe loop prompt, for your next wake, is: /loop Run."],
  ["/loop 5m Run.", "Run.\n\nThe loop prompt, for your next wake, is: /loop 5m Run."],
  ["/cycle", "Do what this command would do if it were typed: /cycle"],
])("the message for %j is not taken for a person's", (prompt, body) => {
  expect(loopMessage(prompt, NOW)).toBe(`[opsbot-core, 2030-01-15T12:00:00.000Z] ${body}`);
  expect(isFromPerson(loopMessage(prompt, NOW), prompt)).toBe(false);
});

test("no test inherits the session of the agent that runs it", () => {
  expect(Object.keys(process.env).filter((name) => /^(CLAUDE|CODEX)/.test(name))).toEqual([]);
});

async function listen(path) {
  const inbox = { path, lines: [], onLine() {} };
  const server = createServer((socket) => void text(socket).then((line) => inbox.lines.push(line) && inbox.onLine()));
  await once(server.listen(path), "listening");
  onTestFinished(() => void server.close());
  return inbox;
}

/** A loop whose session is a process with Claude Code's session file, and a socket of this test. */
async function restingSession(settings = {}) {
  const { root, env } = makeBot(settings);
  const [own, callers] = await Promise.all(["own", "callers"].map((name) => listen(join(env.XDG_RUNTIME_DIR, name))));
  useEnvironment({ ...env, CLAUDE_CODE_MESSAGING_SOCKET: callers.path });
  const bot = await openBot(findRepo(root, { now: Date.now }));
  const client = spawn("sleep", ["100"], { cwd: root, env, stdio: "ignore" });
  onTestFinished(() => void client.kill());
  await once(client, "spawn");
  const { pid } = client;
  const folder = join(env.HOME, ".claude/sessions");
  mkdirSync(folder, { recursive: true });
  const file = {
    sessionId: "s",
    procStart: `${readProcess(pid).startTicks}`,
    status: "idle",
    messagingSocketPath: own.path,
  };
  const setFile = (changes) => writeFileSync(join(folder, `${pid}.json`), JSON.stringify({ ...file, ...changes }));
  const transcript = { client: "claude", path: join(folder, "s.jsonl") };
  const loop = { id: "s", process: identify(pid), transcript, turn: { state: "ended", at: 1 } };
  const setSession = (changes) => sessions.write(bot, { loop: { ...loop, ...changes }, others: [] });
  setFile({});
  setSession({});
  const agent = agentThatIs("draft", { atRest: true, pid });
  const send = (limit, seen = agent) => sendLoopMessage(bot, factsWith({ agent: seen, cycles: 0 }), limit);
  return { bot, agent, own, callers, setFile, setSession, send };
}

test("a message is delivered only once a hook shows its turn, and none follows a lost one until a turn has run", async () => {
  const { own, callers, setSession, send } = await restingSession();
  expect(await send(0)).toEqual({ outcome: "lost", why: "the last message began no turn" });
  expect(await send(0)).toEqual({ outcome: "unsent", why: "the last message began no turn" });
  await expect.poll(() => own.lines.length, { timeout: 30_000 }).toBe(1);

  setSession({ turn: { state: "ended", at: 2 } });
  own.onLine = () => setSession({ turn: { state: "running", at: 3 } });
  expect(await send()).toEqual({ outcome: "delivered" });
  expect(new Set(own.lines).size).toBe(2);
  expect(callers.lines).toEqual([]);
});

test("nothing is sent to a session that is not the loop's, not idle, or would ask", async () => {
  const { agent, own, callers, setFile, setSession, send } = await restingSession();
  expect(await send(0, { ...agent, pid: 2 ** 22 })).toMatchObject({ outcome: "unsent" });
  for (const changes of [
    { sessionId: "t" },
    { status: "waiting" },
    { procStart: "0" },
    { messagingSocketPath: null },
  ]) {
    setFile(changes);
    expect(await send(0)).toMatchObject({ outcome: "unsent" });
  }
  setFile({});
  setSession({ permissionMode: "bypassPermissions" });
  expect(await send(0)).toMatchObject({ outcome: "unsent" });

  setSession({});
  setFile({ messagingSocketPath: `${own.path}-gone` });
  expect(await send(0)).toEqual({ outcome: "unsent", why: "its session has no inbox" });
  expect([own.lines, callers.lines]).toEqual([[], []]);
});

test("a message that could not be sent closes the inbox only for a cooldown", async () => {
  const { bot, agent, setFile, send } = await restingSession();
  setFile({ messagingSocketPath: join(bot.root, "opsbot.json") });
  expect(await send(0)).toMatchObject({ outcome: "lost", why: expect.stringContaining("could not be sent") });
  expect(await observeInbox(bot, agent)).toMatchObject({ state: "closed" });
  expect(await observeInbox({ ...bot, now: () => Date.now() + 3_600_000 }, agent)).toMatchObject({ state: "open" });
});

test("runtime.inbox: false turns it off", async () => {
  const { bot, agent } = await restingSession();
  expect(await observeInbox(bot, agent)).toMatchObject({ state: "open" });
  const settings = { ...bot.settings, runtime: { ...bot.settings.runtime, inbox: false } };
  expect(await observeInbox({ ...bot, settings }, agent)).toBeUndefined();
});
