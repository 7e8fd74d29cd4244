import { join } from "node:path";
import { runScript } from "../lifecycle/run.ts";
import { type Script, scriptsAt } from "../lifecycle/scripts.ts";
import { alerts, type Delivery, type Message } from "../state/alerts.ts";
import type { Bot } from "../state/bot.ts";
import { alone } from "../system/flock.ts";

/** Offers each waiting message to each escalation script that has not taken it. The scripts run side by side. */
export async function deliver(bot: Bot): Promise<void> {
  const scripts = scriptsAt(bot.root, "escalate");
  const isSettled = (message: Message) => scripts.every(({ name }) => message.deliveries[name]?.state === "sent");
  const send = async (script: Script) => {
    for (const { id, text, deliveries } of alerts.read(bot).outbox) {
      if (deliveries[script.name]?.state === "sent") continue;
      const { ok, error } = await runScript(bot, script, { input: `${text}\n` });
      const delivery: Delivery = ok ? { state: "sent" } : { state: "failed", error };
      const note = (message: Message) =>
        message.id === id ? { ...message, deliveries: { ...message.deliveries, [script.name]: delivery } } : message;
      await alerts.update(bot, (all) => ({ ...all, outbox: all.outbox.map(note).filter((each) => !isSettled(each)) }));
    }
  };
  await Promise.all(scripts.map((script) => alone(join(bot.stateDir, "sending", script.name), () => send(script))));
}
