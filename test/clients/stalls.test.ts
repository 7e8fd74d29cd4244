import { join, relative } from "node:path";
import { expect } from "vitest";
import { addChannel } from "../support/liveness.ts";
import { systemdTest } from "../support/systemd.ts";
import { until } from "../support/until.ts";
import { signIn } from "./support/home.js";
import { startModel } from "./support/model.js";
import { obedientAgent } from "./support/obedient.ts";

const STALL_SECONDS = 6;
const SECRET = "hunter2-hunter2-hunter2";

/** A bot from `init --unattended`, whose agent runs `./NAME` in the foreground when it is shown the item NAME. */
async function startBot({ makeBot, onFinished }, kind) {
  const bot = makeBot();
  const obedient = obedientAgent(kind, [bot.root]);
  let digest;
  const model = await startModel((news, body) => {
    const job = /^item \d+\/\d+ .*· key \S*?(build|deploy)/m.exec(news.text)?.[1];
    const held = digest;
    digest = job && news;
    if (!job) return obedient(held ?? news, body);
    const command = `./${job} ${SECRET}`;
    return kind === "claude" ? { command } : { tool: "exec_command", input: { cmd: command, yield_time_ms: 30_000 } };
  });
  onFinished(() => model.close());
  signIn(bot.env, model.url, [bot.root]);
  Object.assign(bot.env, { PATH: `${process.env.CLIENTS_PATH}:${bot.env.PATH}`, SHELL: "/bin/bash" });
  async function cli(words) {
    const { code, stdout, stderr } = await bot.cli(words);
    expect(code, stdout + stderr).toBe(0);
  }

  bot.git("rm", "-q", "opsbot.json");
  bot.git("commit", "-qm", "Not a bot");
  await cli(`init --unattended --name ops --adapter tmux --client ${kind}`);
  const messages = addChannel(bot);
  bot.write(relative(bot.root, join(bot.env.HOME, ".config/opsbot/ops.env")), `DEPLOY_TOKEN=${SECRET}\n`, 0o600);
  bot.write("build", `#!/bin/bash\nwhile ((SECONDS < ${2 * STALL_SECONDS})); do :; done\ntouch built\n`, 0o755);
  bot.write("deploy", "#!/bin/sh\necho Connecting\nexec sleep 600\n", 0o755);
  const settings = JSON.parse(bot.read("opsbot.json"));
  const allowed = { claude: ["--allowedTools", "Bash"], codex: ["--dangerously-bypass-hook-trust"] };
  settings.runtime.restart.args.push(...allowed[kind]);
  bot.git("add", "-A");
  bot.git("commit", "-qm", "Set up opsbot");
  bot.configure({ ...settings, liveness: { interval_minutes: 0.1, stall_minutes: STALL_SECONDS / 60 } });
  await cli("infra install");
  const finished = () => bot.jsonl(".git/opsbot/record/logs/cycle.jsonl").filter((line) => line.outcome === "finished");
  return { bot, cli, messages, finished, runtime: settings.runtime };
}

for (const kind of ["claude", "codex"]) {
  systemdTest(
    `${kind} is left alone in a long, busy, silent build, and without recovery a hung command is an incident`,
    async (tools) => {
      const { bot, cli, messages, finished, runtime } = await startBot(tools, kind);
      expect(runtime.recover).toBe(true);
      await cli("emit --key build --text Build");
      await until("the build's cycle has finished", () => finished().length === 1, 90_000);
      expect(bot.exists("built")).toBe(true);
      expect(bot.exists(".git/opsbot/recovery.json")).toBe(false);
      expect(messages()).toEqual([]);

      bot.configure({ runtime: { recover: false } });
      await cli("emit --key deploy --text Deploy");
      await until("the operator is told", () => messages().length > 0, 60_000);
      const tool = { claude: "Bash", codex: "exec_command" }[kind];
      const cause = new RegExp(`no progress for \\d+ s on item \\S*deploy: ${tool} \`./deploy \\S+\` has not returned`);
      expect(messages()).toMatchObject([{ event: "alert", cause: "stalled", text: expect.stringMatching(cause) }]);
      expect(messages()[0].text).not.toContain(SECRET);
      expect(await bot.cli("status")).toMatchObject({ code: 1, stdout: expect.stringMatching(cause) });
    },
    240_000,
  );
}
