import { readFileSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { clockedBot } from "../../../support/clocked-bot.ts";

const setAside = (text) => [...text.matchAll(/Read all of it in (.+)/g)].map(([, path]) => readFileSync(path, "utf8"));

test.each([
  ["Claude Code", "", (text) => text.length, 30_000],
  ["Codex", "me", (text) => Buffer.byteLength(text), 10_000],
])("with 100 failures and long output, %s cuts nothing", async (_, session, sizeOf, cut) => {
  const bot = clockedBot();
  vi.stubEnv("CODEX_SESSION_ID", session);
  const items = [5, 2000, 20_000, 2000, 40_000].map((length, key) => ({ key: `k${key}`, text: "語".repeat(length) }));
  bot.feed(...items);
  for (let n = 0; n < 100; n++) bot.script(`heartbeat.d/20-${n}`, `echo ${"é".repeat(400)} >&2; exit 1`);
  bot.script("cycle.d/end/10-talk", "seq 20000");

  const begun = await bot.begin();
  expect(sizeOf(begun.text)).toBeLessThan(cut);
  expect(begun.text).toMatch(/\nWhen done: .* --degraded$/);
  expect(setAside(begun.text)[0].match(/^failed: /gm)).toHaveLength(100);

  const { text } = await bot.end();
  expect(sizeOf(text)).toBeLessThan(cut);
  expect(text).toMatch(/^finished.*\n1\n2\n[^]*\nnext \d+ .*$/);
  expect(setAside(text)[0]).toMatch(/\n20000\n$/);
  const unshown = items.filter(({ key }) => !begun.text.includes(`key ${key} `));
  expect(await bot.items()).toEqual(unshown.map(({ key }) => `open ${key}`));
});

test("an endless heartbeat is a degraded check that keeps the items before it", async () => {
  const bot = clockedBot();
  bot.script("heartbeat.d/10-chat", `echo '{"key":"a"}'; exec tr '\\0' x </dev/zero`);
  const failed = [{ error: "printed more than the limit of 64 MiB" }];
  expect(await bot.begin()).toMatchObject({ code: 20, json: { failed, items: [{ key: "a" }] } });
});
