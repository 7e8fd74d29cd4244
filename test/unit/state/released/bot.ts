import * as fs from "node:fs";
import { join } from "node:path";
import { makeBot, packageRoot } from "../../../support/bot.ts";
import { answer, BASE } from "./questions.js";

/** The bot that the release of format 1 left, as if this version had been installed over that one. */
export function releasedBot() {
  const bot = makeBot({}, { folder: "ops" });
  // The fixture grows older each day, and its review must not expire.
  bot.env.OVERWATCH_PENDING_TTL_HOURS = "0";
  const saved = fs.readFileSync(join(import.meta.dirname, "fixtures/format-1.json"), "utf8");
  const { files, answers } = JSON.parse(saved.replaceAll(`${BASE}/package`, packageRoot).replaceAll(BASE, bot.scratch));
  for (const path in files) bot.write(`../${path}`, files[path].text, Number.parseInt(files[path].mode, 8));
  bot.git("add", "-A");
  bot.git("commit", "-qm", "Set up opsbot");
  const ask = (question) => answer(join(packageRoot, "scripts/opsbot-core"), question, { cwd: bot.root, env: bot.env });
  return { ...bot, answers, ask };
}
