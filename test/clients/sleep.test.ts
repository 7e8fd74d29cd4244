import { expect } from "vitest";
import { addChannel } from "../support/liveness.ts";
import { systemdTest } from "../support/systemd.ts";
import { until } from "../support/until.ts";
import { signIn } from "./support/home.js";
import { startModel } from "./support/model.js";
import { obedientAgent } from "./support/obedient.ts";

/** A bot from `init --unattended` that checks every two seconds, and looks for its agent every six. */
async function startBot({ host, makeBot, onFinished }, kind) {
  const bot = makeBot();
  const model = await startModel(obedientAgent(kind, [bot.root]));
  onFinished(() => model.close());
  signIn(bot.env, model.url, [bot.root]);
  Object.assign(bot.env, { PATH: `${process.env.CLIENTS_PATH}:${bot.env.PATH}`, SHELL: "/bin/bash" });
  async function cli(words) {
    const { code, stdout, stderr } = await bot.cli(words);
    expect(code, stdout + stderr).toBe(0);
    return stdout;
  }

  bot.git("rm", "-q", "opsbot.json");
  bot.git("commit", "-qm", "Not a bot");
  await cli(`init --unattended --name ops --adapter tmux --client ${kind}`);
  const messages = addChannel(bot);
  const settings = JSON.parse(bot.read("opsbot.json"));
  if (kind === "codex") settings.runtime.restart.args.push("--dangerously-bypass-hook-trust");
  bot.git("add", "-A");
  bot.git("commit", "-qm", "Set up opsbot");
  bot.configure({ ...settings, cadence: { cap: 2 }, liveness: { interval_minutes: 0.1 } });
  await cli("infra install");

  const tmux = async (...args) => (await host.run("tmux", args, { env: bot.env })).stdout.trim();
  const log = () => bot.jsonl(".git/opsbot/record/logs/cycle.jsonl");
  const checks = () => log().filter(({ by }) => by === "unit").length;
  const session = () => JSON.parse(bot.read(".git/opsbot/sessions.json")).loop;
  const finished = () => log().filter(({ outcome }) => outcome === "finished");
  const pid = () => tmux("list-panes", "-t", "=ops:", "-F", "#{pane_pid}");
  const waitFor = (what, condition) =>
    until(what, condition).catch(async ({ message }) =>
      expect.fail(`${message}\n${await tmux("capture-pane", "-p", "-t", "=ops:")}\n${JSON.stringify(log())}`),
    );
  async function passChecks(count) {
    const goal = checks() + count;
    await waitFor(`${count} more checks have run`, () => checks() >= goal);
  }
  /** Waits out the turn in hand, and gives the number of model requests up to its end. */
  async function fallsAsleep() {
    await waitFor("the turn has ended", () => session().turn.state === "ended");
    return model.requests.length;
  }
  const finishes = (count) => waitFor(`cycle ${count} has finished`, () => finished().length >= count);
  return { bot, model, cli, messages, session, finished, finishes, pid, waitFor, passChecks, fallsAsleep };
}

for (const kind of ["claude", "codex"]) {
  systemdTest(
    `${kind} sleeps through quiet checks, runs one cycle for an item, and comes back when killed asleep`,
    async (tools) => {
      const agent = await startBot(tools, kind);
      const { bot, model, cli } = agent;
      async function staysAsleep(checks) {
        const requests = await agent.fallsAsleep();
        await agent.passChecks(checks);
        expect(model.requests).toHaveLength(requests);
        expect(await cli("status")).toContain("asleep");
      }

      await cli("emit --key first --text Hello");
      await agent.finishes(1);
      await staysAsleep(8);
      expect(agent.session().armed?.wakes ?? []).toEqual([]);

      // The sample heartbeat finds this one.
      bot.write("opsbot.d/requests/backup", "Is the backup done?");
      await agent.finishes(2);
      await staysAsleep(3);
      const conversation = JSON.stringify(model.requests.at(-1));
      expect(conversation.match(/Is the backup done\?/g)).toHaveLength(1);
      expect(conversation).not.toMatch(/item \d+\/\d+ [^\\]*redelivered/);
      expect(agent.finished()).toMatchObject([{ records: 1 }, { records: 1 }]);

      const [{ id }, killed] = [agent.session(), await agent.pid()];
      await tools.host.run("kill", ["-KILL", "--", `-${killed}`]);
      await agent.waitFor("the agent is back, with no work to call for it", async () =>
        Boolean((await agent.pid()).replace(killed, "")),
      );
      await cli("emit --key last --text Goodbye");
      await agent.finishes(3);
      await staysAsleep(3);
      expect(agent.session().id).toBe(id);
      expect(agent.finished()).toHaveLength(3);
      expect(await cli("items list")).toMatch(/^no open/);
      expect(agent.messages()).toEqual([]);
    },
    240_000,
  );
}
