import { expect } from "vitest";
import { launcher } from "../support/bot.ts";
import { addChannel } from "../support/liveness.ts";
import { systemdTest } from "../support/systemd.ts";
import { addTmuxAgent } from "../support/tmux.ts";
import { until } from "../support/until.ts";

const CYCLE = `'${launcher}' cycle begin >>../shown || '${launcher}' cycle end --records 1 >>../shown`;
const every = (seconds) => ({ hot: seconds, warm: seconds, quiet_working: seconds, quiet: seconds, night: seconds });

/** An installed bot with a stand-in agent. Its heartbeat prints `../feed`, once `../slow` is gone. */
async function startBot(tools, clock, seconds) {
  const bot = tools.makeBot({ loop: { clock }, cadence: every(seconds), runtime: { adapter: "tmux" } });
  const agent = addTmuxAgent(bot, { ...tools, onPrompt: CYCLE });
  bot.write("../feed", "");
  bot.script("heartbeat.d/feed", "while [ -e ../slow ]; do touch ../stuck; sleep 0.1; done; cat ../feed");
  const messages = addChannel(bot);
  await agent.launch();
  await bot.cli("infra install");
  const log = () => bot.jsonl("logs/cycle.jsonl");
  const checks = () => log().filter(({ by }) => by === "unit").length;
  return {
    ...bot,
    agent,
    messages,
    checks,
    moreChecks(count) {
      const wanted = checks() + count;
      return until(`${wanted} checks are logged`, () => checks() >= wanted);
    },
    finished: (count) =>
      until(
        `${count} cycles have ended`,
        () =>
          log().filter(({ outcome }) => outcome === "finished").length === count &&
          !bot.exists(".git/opsbot-cycle.lock"),
      ),
  };
}

systemdTest("quiet checks prompt nobody, an item makes one cycle, and a pause stops the checks", async (tools) => {
  const bot = await startBot(tools, "systemd", 1);
  await bot.moreChecks(3);
  expect(bot.agent.prompts()).toEqual([]);

  bot.write("../feed", '{"key":"a","text":"first"}\n');
  await bot.finished(1);
  await bot.moreChecks(2);
  expect(bot.read("../shown")).toMatch(
    /^new · 1 item\n\nitem 1\/1 · key a · input feed\n {2}\| text: first.*\nnext none /s,
  );
  expect(bot.agent.prompts()).toHaveLength(1);

  // A heartbeat that hangs holds up no cycle.
  bot.write("../slow", "");
  await until("the heartbeat hangs", () => bot.exists("../stuck"));
  await bot.cli("emit --key b --text second");
  await bot.finished(2);
  await bot.cli("pause");
  await tools.host.run("rm", [bot.path("../slow")]);
  await until("the check is over", async () => (await bot.cli("check --unit")).stdout.startsWith("no check · paused"));
  await bot.cli("resume");
  await bot.moreChecks(2);

  expect(await bot.cli("drill --agent")).toMatchObject({ code: 0 });
  expect(bot.agent.prompts()).toHaveLength(3);
  expect(bot.messages().filter(({ event }) => event !== "test")).toEqual([]);
});

systemdTest("nudge --now checks at once, or as soon as the open cycle has ended", async (tools) => {
  const bot = await startBot(tools, "systemd", 600);
  // One check follows the install. The timer's first run brings another, unless that one is still running.
  const firstRun = () => tools.host.property("opsbot-ops-check.timer", "LastTriggerUSecMonotonic");
  await until("the timer has fired", async () => (await firstRun()) !== "0" && bot.checks() > 0);
  await until("the check is over", async () => /woke the check$/m.test((await bot.cli("nudge --now")).stdout));
  expect(bot.agent.prompts()).toEqual([]);

  bot.agent.onPrompt(
    `'${launcher}' cycle begin; while [ ! -e ../go ]; do sleep 0.1; done; '${launcher}' cycle end --records 1`,
  );
  bot.write("../feed", '{"key":"a"}\n');
  // A try above that found a check running has asked for one more, which may be running now.
  expect((await bot.cli("nudge --now")).stdout).toMatch(/(woke the loop|the wake is kept)$/m);
  await until("the item is shown", () => bot.read(".git/opsbot/items.json").includes('"shown":true'));
  bot.write("../feed", '{"key":"b"}\n');
  await until("the wake is kept", async () => / locked .*is kept$/m.test((await bot.cli("nudge --now")).stdout));
  bot.write("../go", "");
  await bot.finished(2);
});

systemdTest("the clock passes to systemd at the install, and back at the commit", async (tools) => {
  const bot = await startBot(tools, "agent", 600);
  const next = async () => (await bot.cli("cycle begin")).stdout.match(/next \w+/)[0];
  bot.configure({ loop: { clock: "systemd" } });
  expect(await next()).toBe("next 600");

  await bot.cli("infra install");
  await bot.moreChecks(1);
  // This is the wake that the agent still had armed.
  expect(await next()).toBe("next none");
  expect(bot.agent.prompts()).toEqual([]);

  bot.configure({ loop: { clock: "agent" } });
  await bot.cli("infra install");
  await until("the agent has been told to arm a wake", () => bot.read("../shown").includes("next 600"));
  await until(
    "no unit of the check is left",
    async () => !(await tools.host.systemctl("list-units", "-q", "*-check*")),
  );
  expect([bot.agent.prompts().length, bot.messages()]).toEqual([1, []]);
});
