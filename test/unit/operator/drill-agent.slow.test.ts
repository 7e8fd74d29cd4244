import { expect, test, vi } from "vitest";
import { storedFacts } from "../../../src/liveness/observe.ts";
import { drillAgent } from "../../../src/operator/drill/agent.ts";
import { itemProgress } from "../../../src/operator/drill/progress.ts";
import { openBot } from "../../../src/state/bot/open.ts";
import { DRILL_INPUT, openItems } from "../../../src/state/items.ts";
import { findRepo } from "../../../src/system/git/repo.ts";
import { clockedBot, START } from "../../support/clocked-bot.ts";
import { until } from "../../support/until.ts";

const opened = (bot) => openBot(findRepo(bot.root, { now: () => START, readOnly: false }));

test("a drill says how far its item came, and waits only for what can pass by itself", async () => {
  const stored = storedFacts(await opened(clockedBot()));
  const unanswered = [{ at: START, kind: "wake", cycle: 0, confirmed: true }];
  const ended = { id: "me", turn: { state: "ended", at: START } };
  const failure = { kind: "refused", said: "Invalid API key", at: START, first: START, times: 1 };
  const cases = [
    ["gone", {}, false, /not been prompted: gone · start · stuck/],
    ["working", { unanswered }, false, /prompted but has begun no cycle: working · attach · waiting/],
    ["dialog", {}, true, /got the item .*: dialog · attach · stuck/],
    ["idle", { unanswered, session: { ...ended, failure } }, false, /Invalid API key · attach · stuck/],
    ["idle", { unanswered }, false, /no cycle: its turn is over · attach · stuck/],
    ["idle", { session: { turn: { state: "background" } } }, true, /in the background · attach · waiting/],
  ] as const;
  for (const [state, facts, shown, expected] of cases) {
    const all = { ...stored, ...facts, agent: { state, detail: state } };
    const { detail, fix, waiting } = itemProgress(all, shown, START);
    expect([detail, fix.split(" ").at(-1), waiting ? "waiting" : "stuck"].join(" · ")).toMatch(expected);
  }
});

test.each([
  [/taken away/, async (bot, key) => bot.call(["items", "drop", key])],
  [/plain shell/, async (bot) => [vi.stubEnv("CLAUDE_CODE_SESSION_ID", ""), await bot.begin(), await bot.end()]],
  [/closed the item; 10-chat failed/, async (bot) => [bot.feed("junk"), await bot.begin(), await bot.end()]],
])("a drill whose item is gone still fails: %s", async (detail, remove) => {
  const bot = clockedBot();
  const drilling = drillAgent(await opened(bot), 30_000);
  const item = await until("the item is open", async () => (await bot.call("items list")).json[0]);
  await remove(bot, item.key);
  expect(await drilling).toMatchObject({ verdict: "no", detail: expect.stringMatching(detail) });
});

test("the item of a killed drill is dropped where another would be parked", async () => {
  const bot = clockedBot();
  const item = { key: "drill:1", input: DRILL_INPUT, fields: {}, opened: START, shown: true, attempts: 3 };
  await openItems(await opened(bot), [item, { ...item, key: "real", input: "10-chat" }]);
  await bot.begin();
  expect(await bot.items()).toEqual(["parked real"]);
});
