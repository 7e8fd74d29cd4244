import { writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { cyclesBackwards } from "../../src/ledger/cycle-log/records.ts";
import { parseItemLines } from "../../src/loop/items/lines.ts";
import { cadenceDelay } from "../../src/settings/cadence.ts";
import { settingsSchema } from "../../src/settings/schema.ts";
import { migrateLogs } from "../../src/state/store/migrate.ts";
import { decode } from "../../src/system/decode.ts";
import { appendLines } from "../../src/system/files/files.ts";
import { stringsIn } from "../../src/system/json.ts";
import { DAY, HOUR, MINUTE, stamp } from "../../src/system/time.ts";
import { BASE_SETTINGS, scratchFolder } from "../support/bot.ts";
import { SAVED } from "../support/saved.ts";
import { FULL } from "./scale.ts";

const holds = (property: fc.IProperty<unknown[]>, runs) =>
  fc.assert(property, { seed: 1, numRuns: FULL ? 10 * runs : runs });
const between = (min, max) => fc.noBias(fc.integer({ min, max }));
const saving = fc.constantFrom(...Object.values(SAVED));
const anyText = fc.oneof(fc.string({ unit: "grapheme" }), fc.string({ unit: "binary" }), fc.string());
const YEAR = Date.UTC(2026, 0);
const moment = between(YEAR, YEAR + 365 * DAY);
const twoDigits = (number) => String(number).padStart(2, "0");
const clock = (minutes) => `${twoDigits(Math.floor(minutes / 60))}:${twoDigits(minutes % 60)}`;

test("the cadence follows the wall clock in every zone, through its changes", () => {
  const changes = ["03-08T07", "03-29T01", "04-04T15", "10-03T16", "10-25T01", "11-01T06"];
  const nearChange = fc
    .tuple(fc.constantFrom(...changes), between(-3 * HOUR, 3 * HOUR))
    .map(([change, offset]) => Date.parse(`2026-${change}:00Z`) + offset);
  const zone = fc.noBias(fc.constantFrom(...Intl.supportedValuesOf("timeZone")));
  const hours = fc.record({ start: between(0, 1439), length: between(1, 1439) });
  const written = ({ start, length }) => ({ start: clock(start), end: clock((start + length) % 1440) });
  const WEEK = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];
  const days = fc.subarray([1, 2, 3, 4, 5, 6, 7]);

  const agrees = (timeZone, now, night, work, days) => {
    const style = { timeZone, weekday: "short", hour: "2-digit", minute: "2-digit", hourCycle: "h23" } as const;
    const [day, hour, minute] = new Date(now).toLocaleString("en-GB", style).split(/\W+/);
    const ofWeek = WEEK.indexOf(day) * 1440 + Number(hour) * 60 + Number(minute);
    const during = ({ start, length }, weekday) => (ofWeek - (weekday - 1) * 1440 - start + 20_160) % 10_080 < length;
    const working = days.some((weekday) => during(work, weekday)) ? "quiet, working hours" : "quiet";
    const expected = WEEK.some((_, index) => during(night, index + 1)) ? "night" : working;
    const cadence = { night_hours: written(night), working_hours: { ...written(work), days } };
    const settings = settingsSchema.parse({ ...BASE_SETTINGS, timezone: timeZone, cadence });
    expect(cadenceDelay(settings, undefined, now).reason).toBe(expected);
  };
  holds(fc.property(zone, fc.oneof(moment, nearChange), hours, hours, days, agrees), 600);
});

const item = fc
  .tuple(fc.string({ unit: "grapheme" }), anyText, fc.jsonValue({ maxDepth: 3 }))
  .map(([key, text, extra]) => JSON.stringify({ key: `<${key}>`, text, extra }))
  // A whole number past 2^53 is kept as a string, on purpose.
  .filter((line) => !/[:,[]-?\d{16,}[,\]}]/.test(line));
const torn = (line) => fc.tuple(line, fc.nat()).map(([text, at]) => text.slice(0, 1 + (at % (text.length - 1))));

test("items come back whole however they were saved, and a torn line costs only itself", () => {
  const line = fc.oneof(fc.record({ good: item }), fc.record({ bad: torn(item) }));
  const survives = (lines, save) => {
    const { reports, fault } = parseItemLines(decode(save(lines.map(({ good, bad }) => `${good ?? bad}\n`).join(""))));
    expect(reports.map(({ fields }) => JSON.stringify(fields))).toEqual(lines.flatMap(({ good }) => good ?? []));
    expect(fault !== undefined).toBe(lines.some(({ bad }) => bad));
  };
  holds(fc.property(fc.array(line), saving, survives), 300);
});

test("no output but blank lines passes for nothing new", () => {
  const bytes = fc.oneof(fc.uint8Array(), fc.json(), anyText).map((output) => decode(Buffer.from(output)));
  const isAnswered = (text) => {
    const { reports, fault } = parseItemLines(text);
    expect(reports.length > 0 || fault !== undefined).toBe(text.trim() !== "");
  };
  holds(fc.property(bytes, isAnswered), 1000);
});

test("the log gives back each whole record, in any offset and encoding, and the next one after a torn end", async () => {
  const repo = { root: scratchFolder(), gitDir: "", stateDir: scratchFolder(), readOnly: false, now: () => Infinity };
  const path = join(repo.root, "logs/cycle.jsonl");
  appendLines(path, [""]);
  const record = fc.tuple(moment, between(-720, 840), anyText, fc.nat(400)).map(([at, offset, text, times]) => {
    const zone = `${offset < 0 ? "-" : "+"}${clock(Math.abs(offset))}`;
    const local = new Date(at + offset * MINUTE).toISOString().replace("Z", zone);
    return { at, line: JSON.stringify({ at: local, outcome: "finished", summary: text.repeat(times) }) };
  });
  const tornRecord = torn(record.map(({ line }) => line)).map((line) => ({ line }));
  const readsBack = async (records, save) => {
    writeFileSync(path, save(records.map(({ line }) => `${line}\n`).join("")));
    await migrateLogs(repo);
    const times = () => [...cyclesBackwards(repo)].map(({ at }) => at).reverse();
    const written = records.flatMap(({ at }) => at ?? []);
    expect(times()).toEqual(written);
    appendLines(path, [JSON.stringify({ at: stamp(YEAR), outcome: "new" })]);
    expect(times()).toEqual([...written, YEAR]);
  };
  await fc.assert(
    fc.asyncProperty(fc.array(fc.oneof(record, tornRecord), { maxLength: 30, size: "max" }), saving, readsBack),
    { seed: 1, numRuns: FULL ? 1000 : 100 },
  );
});

test("only a key that is really repeated is called so", () => {
  const findsRepeat = (value) => {
    const text = JSON.stringify(value);
    const repeated = [...stringsIn(`{"a":${text},"b":${text},"a":0}`)].filter(({ repeats }) => repeats);
    expect(repeated.map(({ path }) => path)).toEqual([["a"]]);
  };
  holds(fc.property(fc.jsonValue(), findsRepeat), 300);
});
