import { appendFileSync, existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { stamp } from "../../src/system/time.ts";
import { startFakeHerdr } from "./fake-herdr.js";

export const ago = (minutes) => stamp(Date.now() - minutes * 60_000);

/** Appends a quiet cycle that began `minutes` ago. */
export function logCycle(bot, minutes, fields = {}, logs = "logs") {
  const at = ago(minutes);
  const line = { at, outcome: "nothing-new", inputs: {}, new: 0, failed: [], watermark: at, ...fields };
  mkdirSync(bot.path(logs), { recursive: true });
  appendFileSync(bot.path(`${logs}/cycle.jsonl`), `${JSON.stringify(line)}\n`);
}

/** Adds an escalation script, which runs `first` and then keeps the message. Gives a function that lists them. */
export function addChannel(bot, name = "10-chat", first = "") {
  const file = join(bot.scratch, `${name}.messages`);
  const record = `printf '%s\\037%s\\037%s\\037%s\\036' "$OPSBOT_EVENT" "$OPSBOT_INCIDENT" "$OPSBOT_CAUSE" "$(cat)"`;
  bot.script(`escalate.d/${name}`, `${first}\n${record} >>'${file}'`);
  return () =>
    (existsSync(file) ? readFileSync(file, "utf8") : "")
      .split("\x1e")
      .slice(0, -1)
      .map((message) => {
        const [event, incident, cause, text] = message.split("\x1f");
        return { event, incident, cause, text };
      });
}

/** A fake herdr at the default place under the bot's HOME, with the bot's agent idle in it. */
export async function addHerdr(bot, { onFinished = onTestFinished, ...options } = {}) {
  const socket = join(bot.env.HOME, ".config/herdr/herdr.sock");
  const herdr = await startFakeHerdr(socket, { timing: { enter: 0 }, ...options });
  onFinished(() => herdr.close());
  return { herdr, agent: herdr.addAgent({ name: "ops", cwd: bot.root }) };
}
