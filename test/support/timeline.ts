import { mkdirSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "vitest";
import { launcher } from "./bot.ts";
import { jobsHaveEnded } from "./infra.ts";
import { addChannel, addHerdr, logCycle } from "./liveness.ts";
import { until } from "./until.ts";

/** For a `*_minutes` setting. */
export const seconds = (count) => count / 60;

const TIMERS = ["opsbot-ops-nudge.timer", "opsbot-ops-watchdog.timer"];

/** Hides the manager's sockets from one command, as an agent's sandbox does. */
const SANDBOX = ["--mount", "sh", "-c", 'mount -t tmpfs none "$XDG_RUNTIME_DIR" && exec "$@"', "sh"];

/**
 * A bot under the manager of a `systemdTest`, with a chat channel, and an input that prints the file `items`. The
 * interval keeps its default of 10 minutes, so whatever happens in a test was brought about by a flag or a deadline.
 */
export function makeTimeline({ host, makeBot }, settings = {}) {
  const bot = makeBot(settings, { folder: `it's 100% $HOME & "co"` });
  bot.script("heartbeat.d/10-items", "[ ! -e items ] || cat items");
  const messages = addChannel(bot);
  // The watchdog polls for a while after the settings are saved, which would hide a deadline that is never armed.
  const backdate = () => utimesSync(bot.path("opsbot.json"), 0, 0);
  backdate();
  const override = (unit, text) => {
    mkdirSync(join(host.unitFolder, `${unit}.d`), { recursive: true });
    writeFileSync(join(host.unitFolder, `${unit}.d/test.conf`), text);
  };
  // So would the timers' first run, a few seconds after the install.
  for (const timer of TIMERS) override(timer, "[Timer]\nOnActiveSec=\nOnActiveSec=10min\n");
  let [items, heard] = [0, 0];

  const timeline = {
    bot,
    messages,
    /** Runs the CLI as the agent, which cannot reach systemd, and gives what it printed. */
    async run(args, code = 0) {
      const words = Array.isArray(args) ? args : args.split(" ");
      const env = { ...bot.env, CLAUDE_CODE_SESSION_ID: "the-loop" };
      const result = await host.run("unshare", [...SANDBOX, launcher, ...words], { cwd: bot.root, env });
      expect(result).toMatchObject({ code });
      return result.stdout.trim();
    },
    install: async () => expect(await bot.cli("infra install")).toMatchObject({ code: 0 }),
    /** After a boot it is the timers' first run that starts the jobs, so they get that back. */
    reboot: (whileDown = () => {}) =>
      host.reboot(() => {
        for (const timer of TIMERS) rmSync(join(host.unitFolder, `${timer}.d`), { recursive: true, force: true });
        whileDown();
      }),
    override,
    /** Has a job look again. `systemctl start` would only join a run that is under way, and knows nothing new. */
    request: (job) => bot.write(`.git/opsbot/${job}.flag`, ""),
    configure(changes) {
      bot.configure(changes);
      backdate();
    },
    /** A quiet cycle that promises to wake in `next` seconds. */
    async cycle(next = 2700) {
      if ((JSON.parse(bot.read("opsbot.json")).cadence?.cap ?? 2700) !== next) {
        timeline.configure({ cadence: { cap: next } });
      }
      return timeline.run("cycle begin");
    },
    /** Begins a cycle that has an item, and so stays open. */
    openCycle() {
      bot.write("items", `{"key":"item-${++items}"}\n`);
      return timeline.run("cycle begin", 10);
    },
    endCycle: () => timeline.run("cycle end --records 0"),
    /** Waits for the next messages, which must be these `event cause` patterns in any order, and gives them in this one. */
    async hears(...expected) {
      await until(`the operator hears: ${expected.join(", ")}`, () => messages().length >= heard + expected.length);
      const news = messages().slice(heard, heard + expected.length);
      heard += expected.length;
      const found = expected.map((each) =>
        news.find(({ event, cause }) => new RegExp(`^${each}$`).test(`${event} ${cause}`)),
      );
      expect(found).toEqual(expect.arrayContaining(news));
      return found;
    },
    /** Runs the watchdog, which flushes the outbox, to show that it has nothing more to say. Gives its verdict. */
    async hearsNoMore() {
      const outbox = () => JSON.parse(bot.read(".git/opsbot/alerts.json") || "{}").outbox ?? [];
      await until("the senders have recorded what they sent", () => outbox().length === 0);
      const verdict = await timeline.run("watchdog");
      expect(messages().slice(heard)).toEqual([]);
      return verdict;
    },
    /** Waits until a job's unit has logged a line. */
    logs: (job, line) =>
      until(`the ${job} has logged ${line}`, async () => {
        await sleep(400);
        return (await host.journal(`opsbot-ops-${job}`)).includes(line);
      }),
  };
  return timeline;
}

/** The same, installed, with an idle agent in a fake herdr, which ends a turn as soon as it is seen to have begun. */
export async function startTimeline(tools, settings = {}) {
  const timeline = makeTimeline(tools, settings);
  const { bot } = timeline;
  const prompts: number[] = [];
  const connect = async () => {
    const { herdr, agent } = await addHerdr(bot, { onFinished: tools.onFinished });
    herdr.onPrompt = () => {
      prompts.push(Date.now());
      herdr.later(100, () => agent.status === "working" && Object.assign(agent, { status: "idle" }));
    };
    return { herdr, agent };
  };
  const loop = Object.assign(timeline, await connect(), {
    /** When each prompt arrived. */
    prompts,
    /** Waits for prompt number `count`, and until the nudge has recorded it. */
    async prompted(count) {
      const recorded = () => JSON.parse(bot.read(".git/opsbot/nudges.json")).at(-1).at > (prompts[count - 2] ?? 0);
      await until(
        `prompt ${count} has come`,
        () => prompts.length >= count && recorded() && loop.agent.status === "idle",
      );
      expect(prompts).toHaveLength(count);
      return prompts[count - 1];
    },
    /** Starts a new herdr, after `herdr.close()`. */
    reconnect: async () => void Object.assign(loop, await connect()),
  });
  logCycle(bot, 1);
  await timeline.install();
  await jobsHaveEnded(tools.host, bot);
  return loop;
}

/** When the wake that the last cycle promised is due. */
export const promised = (bot) => Date.parse(bot.jsonl("logs/cycle.jsonl").at(-1).due);
