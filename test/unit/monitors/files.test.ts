import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, onTestFinished, test } from "vitest";
import { look } from "../../../monitors/files/look.ts";
import { scratchFolder } from "../../support/bot.ts";

/** A log and its reader. With `restarts`, every look is that of a new process, with no file still open. */
function watched(restarts, content?, name = "app.log") {
  const path = join(scratchFolder(), name);
  if (content !== undefined) fs.writeFileSync(path, content);
  const held = new Map();
  let state = {};
  const stop = () => {
    for (const source of held.values()) source.close();
    held.clear();
  };
  onTestFinished(stop);
  const news = (now = 0) => {
    const texts = [];
    for (let more = true; more; ) {
      if (restarts) stop();
      const result = look(path, state, held, now);
      texts.push(...result.news.map(({ text }) => text));
      state = JSON.parse(JSON.stringify(result.watched));
      more = result.more;
    }
    return texts;
  };
  expect(news()).toEqual([]);
  const shift = (number = 1) => {
    const names = ["", ".gz"].filter((suffix) => fs.existsSync(`${path}.${number}${suffix}`));
    if (names.length > 0) shift(number + 1);
    for (const suffix of names) fs.renameSync(`${path}.${number}${suffix}`, `${path}.${number + 1}${suffix}`);
  };
  return {
    path,
    news,
    append: (text, suffix = "") => fs.appendFileSync(path + suffix, text),
    rotate() {
      shift();
      fs.renameSync(path, `${path}.1`);
      fs.writeFileSync(path, "");
    },
    copytruncate() {
      shift();
      fs.copyFileSync(path, `${path}.1`);
      fs.truncateSync(path);
    },
    compress() {
      if (!fs.existsSync(`${path}.1`)) return;
      fs.writeFileSync(`${path}.1.gz`, gzipSync(fs.readFileSync(`${path}.1`)));
      fs.rmSync(`${path}.1`);
    },
    replace(text = fs.readFileSync(path, "utf8")) {
      fs.writeFileSync(`${path}.new`, text);
      fs.renameSync(`${path}.new`, path);
    },
  };
}

describe.each([
  ["running", false],
  ["restarted", true],
])("%s", (_, restarts) => {
  test("only finished lines that came after the first look are news", () => {
    const log = watched(restarts, "old\nhal");
    const euro = Buffer.from("€\n");
    log.append(Buffer.concat([Buffer.from("f\r\n\nsame\nsame\n"), euro.subarray(0, 1)]));
    expect(log.news()).toEqual(["half", "same", "same"]);
    log.append(euro.subarray(1));
    expect(log.news()).toEqual(["€"]);
    expect(log.news()).toEqual([]);
  });

  test("an over-long line is reported once, up to the end of a chunk", () => {
    const log = watched(restarts, "");
    log.append("x".repeat(300_000));
    expect(log.news()).toEqual(["x".repeat(1 << 17)]);
    log.append("xx\nnext\n");
    expect(log.news()).toEqual(["next"]);
  });

  test("a path whose parent comes later is news from its first line", () => {
    const log = watched(restarts, undefined, "a/b/app.log");
    fs.mkdirSync(join(log.path, ".."), { recursive: true });
    log.append("\uFEFFfirst\n");
    expect(log.news()).toEqual(["first"]);
  });

  test("rotation keeps the rest of the old file, late and unfinished lines too", () => {
    const log = watched(restarts, "start\n");
    log.append("rest\n");
    log.rotate();
    log.append("start\nrest\nnew\n");
    expect(log.news()).toEqual(["rest", "start", "rest", "new"]);
    log.append("late\ntorn", ".1");
    expect(log.news()).toEqual(["late"]);
    expect(log.news(Infinity)).toEqual(["torn"]);
    log.append("moved\n");
    fs.renameSync(log.path, join(log.path, "../anything"));
    expect(log.news()).toEqual(["moved"]);
  });

  test("truncation starts again, even when refilled past the offset or with the same line", () => {
    const log = watched(restarts, "one\n");
    fs.writeFileSync(log.path, "longer than before\n");
    expect(log.news()).toEqual(["longer than before"]);
    fs.truncateSync(log.path);
    expect(log.news()).toEqual([]);
    log.append("longer than before\n");
    expect(log.news()).toEqual(["longer than before"]);
    fs.writeFileSync(log.path, `${"\0".repeat(200_000)}after a hole\n`);
    expect(log.news()).toEqual(["after a hole"]);
  });

  test("a look between the copy and the truncation repeats nothing", () => {
    const log = watched(restarts, "old\n");
    log.append("one\n");
    fs.copyFileSync(log.path, `${log.path}.1`);
    log.append("two\n");
    expect(log.news()).toEqual(["one", "two"]);
    fs.writeFileSync(log.path, "three\n");
    expect(log.news()).toEqual(["three"]);
  });

  test("a replacement is news as far as it differs", () => {
    const log = watched(restarts, "old\n");
    log.append("unread\n");
    log.replace("old\nunread\nadded\n");
    expect(log.news()).toEqual(["unread", "added"]);
    log.append("only in the old file\n");
    log.replace("other\n");
    expect(log.news()).toEqual([...(restarts ? [] : ["only in the old file"]), "other"]);
  });

  test("no line is lost or repeated, in whatever order things happen", () => {
    const steps = fc.constantFrom("write", "write", "look", "rotate", "copytruncate", "compress", "replace");
    const history = fc.property(fc.array(steps, { maxLength: 14, size: "max" }), (steps) => {
      const log = watched(restarts, "old\n");
      const [written, read] = [[], []];
      for (const step of [...steps, "look"]) {
        if (step === "write") log.append(`${written[written.push(`line ${written.length}`) - 1]}\n`);
        else if (step === "look") read.push(...log.news());
        else log[step]();
      }
      expect([read.length, new Set(read)]).toEqual([written.length, new Set(written)]);
    });
    fc.assert(history, { numRuns: 100 });
  });
});

test("a folder reports each new file once, and again when its name is used again", () => {
  const folder = watched(false, undefined, "drop");
  fs.mkdirSync(folder.path);
  for (const name of ["/a", "/.hidden", "/b.part"]) folder.append("x", name);
  expect(folder.news()).toEqual([`New file: ${folder.path}/a`]);
  folder.append("more", "/a");
  expect(folder.news()).toEqual([]);
  fs.renameSync(`${folder.path}/b.part`, `${folder.path}/a`);
  expect(folder.news()).toEqual([`New file: ${folder.path}/a`]);
  expect(look(folder.path, {}, new Map(), 0).news).toEqual([]);
});

test("a path that cannot be read is reported once, and so is its return", () => {
  const log = watched(false);
  execFileSync("mkfifo", [log.path]);
  expect([...log.news(), ...log.news()]).toEqual([expect.stringContaining("cannot be read (not a file or a folder)")]);
  log.replace("back\n");
  expect(log.news()).toEqual([`${log.path} can be read again.`, "back"]);
});
