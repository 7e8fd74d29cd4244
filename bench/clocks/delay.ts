import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { until } from "../../test/support/until.ts";
import type { Loop } from "./bot.ts";

const SAMPLES = 5;

/** Milliseconds until the runtime has the prompt. On its own clock the agent runs the heartbeats, so it has no `found`. */
export interface Delays {
  emitted: number[];
  found?: number[];
}

export async function promptDelays({ host, clock, turns, beginTurn, rest }: Loop): Promise<Delays> {
  const { bot } = host;
  const [items, printed] = [join(bot.scratch, "items"), join(bot.scratch, "printed")];
  writeFileSync(items, "");
  bot.script("heartbeat.d/20-timed", `cat '${items}' && date +%s%3N >'${printed}'`);
  bot.git("add", "-A");
  bot.git("commit", "-qm", "Add a heartbeat");
  await host.install();
  await rest();
  beginTurn();
  await rest();

  /** `bring` hands in an item. What it returns says, once the agent is prompted, when that item came. */
  async function sample(bring: (key: string) => Promise<() => number>): Promise<number[]> {
    const samples: number[] = [];
    while (samples.length < SAMPLES) {
      const next = turns.length;
      const cameAt = await bring(`item:${next}`);
      samples.push((await until("the agent is prompted", () => turns[next])) - cameAt());
      await rest();
    }
    return samples;
  }

  const emitted = await sample(async (key) => {
    const started = Date.now();
    await host.cli(`emit --key ${key} --text Hello`);
    return () => started;
  });
  if (clock === "agent") return { emitted };
  const found = await sample(async (key) => {
    writeFileSync(items, `${JSON.stringify({ key, conv: "ops", kind: "dm", from: "operator", text: "Hello" })}\n`);
    await host.cli("nudge --now");
    return () => Number(readFileSync(printed, "utf8"));
  });
  return { emitted, found };
}
