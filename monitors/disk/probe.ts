import { cpSync, existsSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import * as z from "zod/mini";
import { type Bot, codeOf, escalate, Fault, pathFrom, settingsCopyPath, stateFile } from "../../src/index.ts";
import { measure } from "./measure.ts";
import type { Options } from "./options.ts";

/** The readings that the operator has been told are bad. */
const told = stateFile("disk.json", z.array(z.string()), []);

/** Measures each disk, and tells the operator what has changed in one message. */
export async function probeDisks(bot: Bot, options: Options): Promise<string> {
  const inMemory = { ...bot, stateDir: memoryFolder(bot) };
  const paths = new Set(options.paths.map((path) => pathFrom(bot.root, path)));
  const readings = measure([...paths], options);
  const bad = new Set(told.read(inMemory));
  const news = readings.flatMap(({ id, level, alert, recovery }) => {
    if (level === "bad" && !bad.has(id) && bad.add(id)) return alert;
    return level === "good" && bad.delete(id) ? recovery : [];
  });
  if (news.length > 0) await tell(bot, news.join("\n"), inMemory.stateDir);
  told.write(
    inMemory,
    [...bad].filter((id) => paths.has(id.replace(/^\w+:/, ""))),
  );
  return readings.flatMap(({ figure }) => figure ?? []).join(" · ");
}

/** The disk that is full may be the one that holds the bot's state. A unit always has a runtime folder. */
function memoryFolder(bot: Bot): string {
  const runtime = process.env.XDG_RUNTIME_DIR;
  return runtime && isAbsolute(runtime)
    ? join(runtime, "opsbot", bot.settings.name, "monitors")
    : join(bot.stateDir, "monitors");
}

async function tell(bot: Bot, text: string, memory: string): Promise<void> {
  try {
    await escalate(bot, text);
  } catch (error) {
    if (codeOf(error) !== "ENOSPC" && codeOf(error) !== "EDQUOT") throw error;
    await tellOnce(bot, text, memory);
  }
}

/** With no room for the outbox, the message goes through a passing one. The next run is its retry. */
async function tellOnce(bot: Bot, text: string, memory: string): Promise<void> {
  mkdirSync(memory, { recursive: true });
  const passing = { ...bot, stateDir: mkdtempSync(join(memory, "outbox-")) };
  try {
    if (existsSync(settingsCopyPath(bot))) cpSync(settingsCopyPath(bot), settingsCopyPath(passing));
    if ((await escalate(passing, text)).outcome === "told") return;
    throw new Fault("refused", `No script in opsbot.d/escalate.d/ took this message: ${text}`);
  } finally {
    rmSync(passing.stateDir, { recursive: true, force: true });
  }
}
