import { readFileSync } from "node:fs";
import { expect } from "vitest";
import { launcher } from "../support/bot.ts";
import { systemdTest } from "../support/systemd.ts";
import { addTmuxAgent } from "../support/tmux.ts";
import { until } from "../support/until.ts";

const CYCLE = `'${launcher}' cycle begin >>../shown || '${launcher}' cycle end --records 1`;

systemdTest("drill --agent passes only on a closed cycle, and leaves nothing behind", async (tools) => {
  const bot = tools.makeBot({ runtime: { adapter: "tmux" }, liveness: { wake_cooldown_minutes: 0.001 } });
  const agent = addTmuxAgent(bot, { ...tools, onPrompt: CYCLE });
  bot.script("heartbeat.d/quiet", "true");
  bot.script("escalate.d/log", 'echo "$OPSBOT_EVENT" >>../told');
  await agent.launch();
  await bot.cli("infra install");
  const left = async () => {
    const { asked, checked } = JSON.parse(bot.read(".git/opsbot/wakes.json"));
    return { items: JSON.parse((await bot.cli("items list --json")).stdout), wakes: asked - checked };
  };

  expect(await bot.cli("drill --agent")).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/yes +agent .*closed/),
  });
  expect(bot.read("../shown")).toContain("This is a drill");
  expect(await left()).toEqual({ items: [], wakes: 0 });

  agent.setMode("dialog");
  await until("the dialog is drawn", async () => (await agent.screen()).includes("proceed"));
  expect(await bot.cli("drill --within 1s")).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/not been prompted: .* dialog.*\n +fix: .* attach/),
  });
  expect(await left()).toEqual({ items: [], wakes: 0 });

  // An item that is marked done is not yet a cycle that ended. This drill is ended as by Ctrl-C.
  agent.onPrompt(`'${launcher}' items done "$('${launcher}' cycle begin | grep -o 'drill:[^ ]*')" && touch ../done`);
  agent.setMode("");
  const drilling = bot.cli("drill --agent");
  await until("the item is marked done", () => bot.exists("../done"));
  const nsenter = drilling.child.pid;
  process.kill(Number(readFileSync(`/proc/${nsenter}/task/${nsenter}/children`, "utf8")), "SIGINT");
  expect(await drilling).toMatchObject({ code: 1, stdout: expect.stringContaining("the drill was interrupted") });
  expect(await left()).toEqual({ items: [], wakes: 0 });
  expect(bot.read("../told")).toBe("test\ntest\ntest\n");
  expect(agent.intrusions()).toEqual([]);
});
