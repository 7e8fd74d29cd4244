import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { markerLine } from "../../../src/system/systemd/unit-files.ts";
import { launcher, makeBot } from "../../support/bot.ts";
import { clockedBot, minute } from "../../support/clocked-bot.ts";

const answer = (id, at, output_tokens = 10) => {
  const usage = { input_tokens: 100, cache_creation_input_tokens: 200, cache_read_input_tokens: 3000, output_tokens };
  return { type: "assistant", timestamp: minute(at), message: { id, usage } };
};

/** So many of those answers, at the default weights. */
const answers = (count) => ({ input: 100 * count, output: 10 * count, weighted: 700 * count });

function countedBot(settings = {}) {
  const bot = clockedBot(settings);
  const path = (name) => join(bot.scratch, `${name}.jsonl`);
  const follow = (name, session = {}) => {
    const loop = { id: "me", transcript: { client: "claude", path: path(name) }, ...session };
    bot.write(".git/opsbot/sessions.json", JSON.stringify({ loop, others: [] }));
  };
  const append = (name, ...rows) => {
    fs.mkdirSync(dirname(path(name)), { recursive: true });
    fs.appendFileSync(path(name), rows.map((row) => `${JSON.stringify(row)}\n`).join(""));
  };
  follow("first");
  append("first");
  return { ...bot, transcript: path, follow, append, usage: async () => (await bot.call("usage")).json };
}

test("a message counts once, at its last counts, on its day in the bot's zone, subagents included", async () => {
  const bot = countedBot({ timezone: "Asia/Tokyo", budget: { usd_per_million: 1000, weights: { cache_read: 0 } } });
  // Midnight in Tokyo is minute 300.
  bot.at(310);
  bot.append("first", answer("a", 299), answer("b", 300, 1));
  await bot.usage();
  bot.append("first", answer("b", 300), answer("b", 300));
  bot.append("first/subagents/agent-1", answer("c", 301));
  fs.appendFileSync(bot.transcript("first"), JSON.stringify(answer("unfinished", 302)));
  expect((await bot.usage()).days).toEqual([
    { date: "2026-03-04", tokens: expect.objectContaining({ weighted: 400 }) },
    {
      date: "2026-03-05",
      tokens: { input: 200, cache_write: 400, cache_read: 6000, output: 20, weighted: 800, usd: 0.8 },
    },
  ]);
});

test("only what is new is read, and a fork or a rewritten file adds nothing twice", async () => {
  const bot = countedBot();
  const many = Array.from({ length: 300 }, (_, index) => answer(`m${index}`, index - 400));
  bot.append("first", ...many);
  await bot.usage();
  // A row that has been read is changed in place. Reading it again would add its new id.
  const text = fs.readFileSync(bot.transcript("first"), "utf8");
  fs.writeFileSync(bot.transcript("first"), text.replace('"m290"', '"x290"'));
  bot.append("first", answer("last", -3));
  bot.append("fork", ...many, answer("forked", -2));
  bot.follow("fork");
  expect((await bot.usage()).tokens).toMatchObject(answers(302));

  fs.rmSync(bot.transcript("fork"));
  bot.append("fork", ...many.slice(50), answer("rewritten", -1));
  expect((await bot.usage()).tokens).toMatchObject(answers(303));
});

test("a session that takes the loop over counts from that turn", async () => {
  const bot = countedBot();
  await bot.usage();
  bot.append("persons", answer("chat", -30), answer("cycle", -1));
  bot.follow("persons", { turn: { state: "running", at: Date.parse(minute(-2)) } });
  expect((await bot.usage()).tokens).toMatchObject(answers(1));
});

test.for([
  ["is missing", (path) => fs.rmSync(path)],
  ["is not JSON", (path) => fs.writeFileSync(path, "\0\0\0\n")],
  [
    "has an answer without counts",
    (path) => fs.appendFileSync(path, `{"type":"assistant","timestamp":"${minute(0)}","message":{}}\n`),
  ],
] as const)("a transcript that %s is unknown everywhere", async ([, spoil]) => {
  const bot = countedBot();
  bot.append("first", answer("a", -1));
  expect((await bot.call("status --prometheus")).text).toContain('opsbot_tokens_today{bot="ops",kind="output"} 10');
  spoil(bot.transcript("first"));
  expect(await bot.usage()).toMatchObject({ tokens: "unknown", days: [{ tokens: "unknown" }] });
  expect((await bot.call("status")).text).toMatch(/^Tokens +unknown/m);
  expect((await bot.call("status --prometheus")).text).not.toContain("tokens_today");
});

test("a day is known again once its transcript is back, and stays unknown if the loop moves on without it", async () => {
  const bot = countedBot();
  bot.append("first", answer("a", -1));
  await bot.usage();
  fs.renameSync(bot.transcript("first"), bot.transcript("away"));
  expect((await bot.usage()).unknown).toEqual([expect.stringContaining("first.jsonl")]);
  fs.renameSync(bot.transcript("away"), bot.transcript("first"));
  expect((await bot.usage()).tokens).toMatchObject(answers(1));

  fs.rmSync(bot.transcript("first"));
  bot.append("second", answer("b", 0), answer("c", 1440));
  bot.follow("second");
  await bot.usage();
  bot.at(1441);
  expect(await bot.usage()).toMatchObject({ tokens: "unknown", days: [{ tokens: "unknown" }, { tokens: answers(1) }] });
});

test("report gives each cycle's items, summary and tokens, for one bot or all, and commits no item text", async () => {
  const bot = countedBot();
  bot.feed({ key: "t-1", text: "<b>Printer</b> on fire" });
  await bot.begin();
  bot.at(2);
  bot.append("first", answer("a", 1), answer("b", 2));
  expect((await bot.call("status")).json.details.usage).toMatchObject({ cycle: answers(2), context: 3310 });
  await bot.end("--summary Extinguished");
  bot.at(5);
  bot.feed({ key: "t-2" });
  await bot.begin();
  bot.at(6);
  bot.append("first", answer("c", 6));

  const { json, text } = await bot.call("report");
  expect(json.work).toMatchObject([
    { outcome: "finished", summary: "Extinguished", items: [{ key: "t-1" }], tokens: answers(2) },
    { outcome: "open", items: [{ key: "t-2" }], tokens: answers(1) },
  ]);
  expect(text).toMatch(/1\.4K +Extinguished\n +- t-1: <b>Printer<\/b> on fire/);
  expect(bot.git("log", "--all", "-p")).not.toContain("Printer");

  const units = join(bot.env.HOME, ".config/systemd/user");
  fs.mkdirSync(units, { recursive: true });
  for (const [name, root] of Object.entries({ gone: "/no/such", ops: bot.root, web: makeBot({ name: "web" }).root })) {
    fs.writeFileSync(join(units, `opsbot-${name}-nudge.service`), markerLine({ bot: name, root, launcher }));
  }
  const all = await bot.call("report --all");
  expect(all.text).toContain("In all, 2.1K weighted tokens, besides the unknown tokens of gone, web.");
  expect(all.json.bots).toMatchObject([{ error: expect.any(String) }, { work: json.work }, { tokens: "unknown" }]);
  await bot.call(["report", "--all", "--html", bot.path("all.html")]);
  expect(bot.read("all.html")).toMatch(/Cannot be read.*id="bot-ops".*&#60;b&#62;Printer.*id="bot-web"/s);
  expect((await bot.call("status --all")).text).toMatch(/ops .*agent \w+ +2\.1K tokens today/);
});
