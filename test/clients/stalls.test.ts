import { join, relative } from "node:path";
import { expect } from "vitest";
import { systemdTest } from "../support/systemd.ts";
import { obedientAgent } from "./support/obedient.ts";
import { startUnattended } from "./support/unattended.ts";

const STALL_SECONDS = 10;
const SECRET = "hunter2-hunter2-hunter2";

/** A model that runs `./NAME` in the foreground when it is shown the item NAME. */
function jobRunner(kind, bot) {
  const obedient = obedientAgent(kind, [bot.root]);
  let digest;
  return (news, body) => {
    const job = /^item \d+\/\d+ .*· key \S*?(build|deploy)/m.exec(news.text)?.[1];
    const held = digest;
    digest = job && news;
    if (!job) return obedient(held ?? news, body);
    const command = `./${job} ${SECRET}`;
    return kind === "claude" ? { command } : { tool: "exec_command", input: { cmd: command, yield_time_ms: 30_000 } };
  };
}

async function startBot(tools, kind) {
  const liveness = { interval_minutes: 0.1, stall_minutes: STALL_SECONDS / 60 };
  const args = kind === "claude" ? ["--allowedTools", "Bash"] : [];
  const agent = await startUnattended(tools, kind, (bot) => jobRunner(kind, bot), { liveness }, args);
  const { bot } = agent;
  bot.write(relative(bot.root, join(bot.env.HOME, ".config/opsbot/ops.env")), `DEPLOY_TOKEN=${SECRET}\n`, 0o600);
  bot.write("build", `#!/bin/bash\nwhile ((SECONDS < ${2 * STALL_SECONDS})); do :; done\ntouch built\n`, 0o755);
  bot.write("deploy", "#!/bin/sh\necho Connecting\nexec sleep 600\n", 0o755);
  return agent;
}

for (const kind of ["claude", "codex"]) {
  systemdTest(
    `${kind} is left alone in a long, busy, silent build, and without recovery a hung command is an incident`,
    async (tools) => {
      const { bot, cli, messages, finishes, waitFor } = await startBot(tools, kind);
      expect(JSON.parse(bot.read("opsbot.json")).runtime.recover).toBe(true);
      await cli("emit --key build --text Build");
      await finishes(1);
      expect(bot.exists("built")).toBe(true);
      expect(bot.exists(".git/opsbot/recovery.json")).toBe(false);
      expect(messages()).toEqual([]);

      bot.configure({ runtime: { recover: false } });
      await cli("emit --key deploy --text Deploy");
      await waitFor("the operator is told", () => messages().length > 0);
      const tool = { claude: "Bash", codex: "exec_command" }[kind];
      const cause = new RegExp(`no progress for \\d+ s on item \\S*deploy: ${tool} \`./deploy \\S+\` has not returned`);
      expect(messages()).toMatchObject([{ event: "alert", cause: "stalled", text: expect.stringMatching(cause) }]);
      expect(messages()[0].text).not.toContain(SECRET);
      expect(await bot.cli("status")).toMatchObject({ code: 1, stdout: expect.stringMatching(cause) });
    },
    240_000,
  );
}
