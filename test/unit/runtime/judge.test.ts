import { mkdirSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { judge, rank } from "../../../src/runtime/judge.ts";
import { settingsSchema } from "../../../src/settings/schema.ts";
import { hasAgent, sessions } from "../../../src/state/sessions.ts";
import { ownIdentity } from "../../../src/system/process/identity.ts";
import { MINUTE } from "../../../src/system/time.ts";
import { BASE_SETTINGS, scratchFolder } from "../../support/bot.ts";

const CERTAIN = { turn: "ended", certain: true };

test.each([
  ["idle", { screen: "empty" }],
  ["working", { screen: "empty", turn: "running" }],
  ["working", { screen: "draft", turn: "running" }],
  ["working", { screen: "unknown", turn: "running", young: true }],
  ["dialog", { screen: "dialog", turn: "running" }],
  ["dialog", { screen: "empty", turn: "waiting" }],
  ["working", { screen: "empty", guess: "working" }],
  ["idle", { screen: "empty", guess: "working", turn: "ended" }],
  ["draft", { screen: "draft", guess: "working", turn: "ended" }],
  ["working", { screen: "working", turn: "ended" }],
  ["unknown", { screen: "working", ...CERTAIN }],
  ["dialog", { screen: "empty", guess: "dialog", turn: "ended" }],
  ["unknown", { screen: "empty", guess: "dialog", ...CERTAIN }],
  ["unknown", { screen: "unknown", ...CERTAIN }],
  ["launching", { screen: "unknown", young: true }],
  ["launching", { screen: "empty", guess: "launching" }],
])("the agent is %s, given %j", (state, evidence) => {
  expect(rank({ young: false, ...evidence } as never)).toBe(state);
});

const EMPTY = ["─".repeat(40), "❯ ", "─".repeat(40), "  ? for shortcuts"].join("\n");
const DEAD = "another-boot:1:1:1";

/** A bot whose loop's session is this process, with a turn that began `ago` and a transcript last written then. */
function botWith({ state = "running", ago = 0, process = ownIdentity(), rows = [] as object[] }) {
  const root = scratchFolder();
  const settings = settingsSchema.parse(BASE_SETTINGS);
  const bot = { root, gitDir: root, stateDir: join(root, "state"), now: Date.now, readOnly: false, settings };
  const [path, at] = [join(root, "transcript.jsonl"), Date.now() - ago];
  mkdirSync(bot.stateDir);
  writeFileSync(path, rows.map((row) => `${JSON.stringify({ ...row, timestamp: new Date(at + 1) })}\n`).join(""));
  utimesSync(path, new Date(at), new Date(at));
  const loop = { id: "s", process, turn: { state, at }, transcript: { client: "codex", path } };
  sessions.write(bot, { loop, others: [] } as never);
  return bot;
}

test.each([
  ["working", "runs", {}],
  ["working", "has long been silent", { ago: 29 * MINUTE }],
  ["idle", "has been silent for too long to be believed", { ago: 31 * MINUTE }],
  ["idle", "was ended by Esc", { rows: [{ type: "event_msg", payload: { type: "turn_aborted" } }] }],
  ["idle", "was killed with its client", { process: DEAD }],
  ["idle", "left background work", { state: "background" }],
])("an empty box is %s when the hooks' turn %s", (state, _, session) => {
  expect(judge(botWith(session), { who: "it", pane: "%0", clients: [], capture: EMPTY }).state).toBe(state);
});

test("an agent that takes no keys is at rest only by the client's word", () => {
  const sighting = { who: "it", pane: "%0", clients: [], capture: EMPTY, held: "is in copy mode" };
  expect(judge(botWith({ state: "ended" }), sighting)).toMatchObject({ state: "unknown", atRest: true });
  expect(judge(botWith({ state: "ended", process: DEAD }), sighting)).not.toHaveProperty("atRest");
  expect(judge(botWith({}), sighting).state).toBe("working");
});

test("a daemon is an agent only while it runs a turn", () => {
  // A worker of the test runner has no terminal, as a daemon has none.
  const loopOf = (state) => sessions.read(botWith({ state })).loop as never;
  expect([hasAgent(loopOf("running")), hasAgent(loopOf("ended"))]).toEqual([true, false]);
});
