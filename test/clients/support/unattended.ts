import { expect } from "vitest";
import { addChannel } from "../../support/liveness.ts";
import { until } from "../../support/until.ts";
import { signIn } from "./home.js";
import { startModel } from "./model.js";

/**
 * A bot from `init --unattended` with its units installed, under `systemdTest`. `modelFor` gives its scripted model,
 * `settings` are laid over the sections of its own, and `args` go to its client.
 */
export async function startUnattended({ host, makeBot, onFinished }, kind, modelFor, settings, args = []) {
  const bot = makeBot();
  const model = await startModel(modelFor(bot));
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
  const written = JSON.parse(bot.read("opsbot.json"));
  written.runtime.restart.args.push(...args, ...(kind === "codex" ? ["--dangerously-bypass-hook-trust"] : []));
  for (const [section, values] of Object.entries(settings)) written[section] = { ...written[section], ...values };
  bot.git("add", "-A");
  bot.git("commit", "-qm", "Set up opsbot");
  bot.configure(written);
  await cli("infra install");

  const tmux = async (...words) => (await host.run("tmux", words, { env: bot.env })).stdout.trim();
  const log = () => bot.jsonl(".git/opsbot/record/logs/cycle.jsonl");
  const session = () => JSON.parse(bot.read(".git/opsbot/sessions.json")).loop;
  const finished = () => log().filter(({ outcome }) => outcome === "finished");
  const pid = () => tmux("list-panes", "-t", "=ops:", "-F", "#{pane_pid}");
  const waitFor = (what, condition) =>
    until(what, condition, 80_000).catch(async ({ message }) =>
      expect.fail(`${message}\n${await tmux("capture-pane", "-p", "-t", "=ops:")}\n${JSON.stringify(log())}`),
    );
  const finishes = (count) => waitFor(`cycle ${count} has finished`, () => finished().length >= count);
  return { bot, model, cli, messages, log, session, finished, finishes, pid, waitFor };
}
