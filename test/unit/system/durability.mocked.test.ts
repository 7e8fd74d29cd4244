import * as fs from "node:fs";
import { basename, join, relative } from "node:path";
import { expect, test, vi } from "vitest";
import { appendLines, linesBackwards, replaceFile } from "../../../src/system/files/files.ts";
import { temporaryFileIn } from "../../../src/system/files/temporary.ts";
import { makeBot, scratchFolder } from "../../support/bot.ts";
import { addChannel, logCycle } from "../../support/liveness.ts";

vi.mock("node:fs", async (original) => {
  const real = await original<typeof fs>();
  return { ...real, fsyncSync: vi.fn(real.fsyncSync) };
});

/** What `write` syncs, by the names that the files had at the time. */
function syncedBy(folder, write: () => void) {
  const synced: string[] = [];
  const note = (fd) => void synced.push(relative(folder, fs.readlinkSync(`/proc/self/fd/${fd}`)) || ".");
  vi.mocked(fs.fsyncSync).withImplementation(note, write);
  return synced;
}

test("content is synced before it gets its name, and so is each folder that leads to it", () => {
  const folder = scratchFolder();
  expect(syncedBy(folder, () => replaceFile(join(folder, "a/b/file"), "x"))).toEqual([
    "a",
    ".",
    temporaryFileIn("a/b"),
    "a/b",
  ]);
  expect(syncedBy(folder, () => appendLines(join(folder, "a/log"), ["x"]))).toEqual(["a/log", "a"]);
  expect(syncedBy(folder, () => appendLines(join(folder, "a/log"), ["y"]))).toEqual(["a/log"]);
});

test("a write sweeps the drafts of dead writers, and no others", () => {
  const folder = scratchFolder();
  const [boot, space] = basename(temporaryFileIn(folder)).split("_");
  const parent = fs.readFileSync(`/proc/${process.ppid}/stat`, "utf8").split(") ")[1].split(" ")[19];
  const kept = [`${boot}_${space}_${process.ppid}_${parent}.tmp`, `${boot}_sandbox_7_1.tmp`, "notes.12.tmp"];
  const [dead, forgotten] = [`${boot}_${space}_4194304_1.tmp`, `${boot}_sandbox_8_1.tmp`];
  for (const name of [...kept, dead, forgotten]) fs.writeFileSync(join(folder, name), "");
  fs.utimesSync(join(folder, forgotten), 1, 1);
  replaceFile(join(folder, "file"), "x");
  expect(fs.readdirSync(folder).sort()).toEqual([...kept, "file"].sort());
});

test("a line torn at any byte leaves the records on both sides whole", () => {
  const path = join(scratchFolder(), "log");
  const torn = Buffer.from('{"text":"é好😀"}');
  for (let length = 1; length <= torn.length; length++) {
    fs.writeFileSync(path, Buffer.concat([Buffer.from("before\n"), torn.subarray(0, length)]));
    appendLines(path, ["after"]);
    expect([...linesBackwards(path)]).toEqual(["after", expect.any(String), "before"]);
  }
});

test("with every log torn, an outage is still told and an item is shown once", async () => {
  const bot = makeBot();
  const messages = addChannel(bot);
  bot.script("heartbeat.d/10-one", `echo '{"key":"chat:123"}'`);
  logCycle(bot, 120);
  fs.appendFileSync(bot.path("logs/cycle.jsonl"), '{"at":"20');
  bot.write("logs/outages.jsonl", '{"at":"20');
  bot.write("logs/intake/seen", "chat:1");
  await bot.cli("watchdog");
  expect(messages().map(({ event }) => event)).toEqual(["alert"]);
  expect((await bot.cli("cycle begin")).stdout).toContain("chat:123");
  await bot.cli("cycle end --records 1");
  expect((await bot.cli("cycle begin")).code).toBe(0);
  const outcomes = (name) => [...bot.read(name).matchAll(/^{"at":"[^"]*","outcome":"(.*?)"/gm)].map(([, each]) => each);
  expect(outcomes("logs/cycle.jsonl")).toEqual(["nothing-new", "new", "finished", "nothing-new"]);
  expect(outcomes("logs/outages.jsonl")).toEqual(["outage", "outage-end"]);
});
