import { rmSync } from "node:fs";
import { type Settings, settingsSchema } from "../../src/settings/schema.ts";
import { SECOND } from "../../src/system/time.ts";
import type { Host } from "../units/host.ts";

export type Clock = Settings["loop"]["clock"];
export type Loop = Awaited<ReturnType<typeof startBot>>;

/** Makes the host's bot anew with `init --unattended`, and plays Claude Code for it: the cycles, and a turn's two hooks. */
export async function startBot(host: Host, clock: Clock) {
  const { bot, herdr, agent } = host;
  for (const path of ["opsbot.json", "opsbot.d/heartbeat.d", "logs"]) rmSync(bot.path(path), { recursive: true });
  bot.git("commit", "-qam", "Not a bot");
  await host.cli("init --unattended --name ops --adapter herdr --client claude");
  bot.git("add", "-A");
  bot.git("commit", "-qm", "Set up opsbot");
  const written = JSON.parse(bot.read("opsbot.json"));
  bot.configure({ ...written, loop: { ...written.loop, clock } });
  const settings = settingsSchema.parse(JSON.parse(bot.read("opsbot.json"), withoutComments));
  const { prompt } = settings.loop;

  /** When each turn began. */
  const turns: number[] = [];
  let working = Promise.resolve();
  let ownWake: NodeJS.Timeout | undefined;

  function hook(hook_event_name: string, fields: object) {
    const input = JSON.stringify({ hook_event_name, session_id: "the-loop", cwd: bot.root, ...fields });
    return host.cli("hook event --client claude", 0, { input });
  }

  async function turn() {
    clearTimeout(ownWake);
    agent.status = "working";
    await hook("UserPromptSubmit", { prompt });
    let last = await bot.cli("cycle begin");
    if (last.code === 10) last = await bot.cli("cycle end --records 1");
    if (last.code !== 0) throw new Error(`The cycle exited ${last.code}: ${last.stdout}${last.stderr}`);
    const sleep = Number(/\bnext (\d+) /.exec(last.stdout)?.[1] ?? 0) * SECOND;
    if (sleep) ownWake = setTimeout(beginTurn, sleep).unref();
    await hook("Stop", { session_crons: sleep ? [{ prompt, next_fire_at: Date.now() + sleep }] : [] });
    agent.status = "idle";
  }

  function beginTurn() {
    turns.push(Date.now());
    working = working.then(turn);
  }

  herdr.onPrompt = beginTurn;
  return {
    host,
    clock,
    settings,
    turns,
    beginTurn,
    /** Waits until neither the agent nor a unit is at work. */
    rest: async () => {
      await host.settle();
      await working;
      await host.settle();
    },
    cancelOwnWake: () => clearTimeout(ownWake),
  };
}

const withoutComments = (key: string, value: unknown) => (/^(\/\/|\$)/.test(key) ? undefined : value);
