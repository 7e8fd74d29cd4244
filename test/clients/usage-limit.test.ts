import { expect } from "vitest";
import { MINUTE, SECOND } from "../../src/system/time.ts";
import { addChannel } from "../support/liveness.ts";
import { systemdTest } from "../support/systemd.ts";
import { until } from "../support/until.ts";
import { signIn } from "./support/home.js";
import { startModel } from "./support/model.js";
import { obedientAgent } from "./support/obedient.ts";
import { limitedUntil, subscribe } from "./support/subscription.js";

/** A bot from `init --unattended` on a subscription, which has finished one cycle and meets its limit at the next. */
async function meetLimit({ host, makeBot, onFinished }, clientSettings, resetFrom) {
  const bot = makeBot();
  const obey = obedientAgent("claude", [bot.root]);
  const limit = { isReached: false, resets: undefined, refusals: 0 };
  const model = await startModel((news, body) => {
    if (!limit.isReached) return obey(news, body);
    limit.resets ??= resetFrom(Date.now());
    if (Date.now() >= limit.resets) return obey(news, body);
    limit.refusals++;
    return limitedUntil(limit.resets);
  });
  onFinished(() => model.close());
  signIn(bot.env, model.url, [bot.root]);
  subscribe(bot.env, clientSettings);
  Object.assign(bot.env, { PATH: `${process.env.CLIENTS_PATH}:${bot.env.PATH}`, SHELL: "/bin/bash" });
  const cli = async (words) => expect(await bot.cli(words)).toMatchObject({ code: 0 });

  bot.git("rm", "-q", "opsbot.json");
  bot.git("commit", "-qm", "Not a bot");
  await cli("init --unattended --name ops --adapter tmux --client claude");
  const messages = addChannel(bot);
  bot.git("add", "-A");
  bot.git("commit", "-qm", "Set up opsbot");
  bot.configure({ ...JSON.parse(bot.read("opsbot.json")), liveness: { grace_minutes: 0.15 } });
  await cli("infra install");

  const tmux = async (command, ...args) =>
    (await host.run("tmux", [command, "-t", "=ops:", ...args], { env: bot.env })).stdout;
  const session = () => JSON.parse(bot.read(".git/opsbot/sessions.json")).loop;
  const waitFor = (what, condition) =>
    until(what, condition, 2 * MINUTE).catch(async ({ message }) =>
      expect.fail([message, await tmux("capture-pane", "-p"), (await bot.cli("nudge --dry-run")).stdout].join("\n")),
    );
  const cycles = () => bot.jsonl(".git/opsbot/record/logs/cycle.jsonl").filter(({ outcome }) => outcome === "finished");
  const finishes = (count) => waitFor(`cycle ${count} has finished`, () => cycles().length >= count);
  const limitMessages = () => messages().filter(({ cause }) => cause === "plan-limit");

  await cli("emit --key first --text Hello");
  await finishes(1);
  await waitFor("the turn has ended", () => session().turn.state === "ended");
  await waitFor("no incident is open", () => JSON.parse(bot.read(".git/opsbot/alerts.json")).open.length === 0);
  // The menu may come and go between two captures, so all that the client draws is kept.
  await tmux("pipe-pane", `cat > ${bot.path("../drawn")}`);
  limit.isReached = true;
  await cli("emit --key second --text Goodbye");
  return { limit, drawn: () => bot.read("../drawn"), session, waitFor, finishes, limitMessages };
}

systemdTest(
  "Claude Code's limit menu is closed, and the prompt at the reset ends in a finished cycle",
  async (tools) => {
    // The client prints the reset to the minute.
    const nextMinute = (now) => Math.ceil((now + 15 * SECOND) / MINUTE) * MINUTE;
    const agent = await meetLimit(tools, { autoContinueAtUsageLimit: false }, nextMinute);
    await agent.finishes(2);

    expect(agent.drawn()).toMatch(/Stop.*wait.*Upgrade/s);
    expect(agent.limit.refusals).toBe(1);
    expect(agent.session().attended).toBeUndefined();
    await agent.waitFor("the end is told", () => agent.limitMessages().at(-1).event === "recovery");
    expect(agent.limitMessages()[0].text).toContain("when the limit resets");
  },
  300_000,
);

systemdTest(
  "Claude Code's wait for the reset blocks no prompt",
  async (tools) => {
    const agent = await meetLimit(tools, {}, (now) => now + 10 * SECOND);
    await agent.finishes(2);
    expect(agent.drawn()).toMatch(/Continuing.*cancel/s);
    expect(agent.session().attended).toBeUndefined();
  },
  300_000,
);
