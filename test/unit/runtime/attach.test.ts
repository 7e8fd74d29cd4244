import { expect, onTestFinished, test } from "vitest";
import { launcher, makeBot, run } from "../../support/bot.ts";
import { endProcessesOf } from "../../support/processes.ts";
import { until } from "../../support/until.ts";

test("attach needs an agent and a terminal, and works from another tmux and from the bot's own", async () => {
  const bot = makeBot({ runtime: { adapter: "tmux" } });
  async function tmux(server, ...words) {
    const ran = await run("tmux", ["-f", "/dev/null", "-L", server, ...words], { cwd: bot.root, env: bot.env });
    expect(ran).toMatchObject({ code: 0, stderr: "" });
    return ran.stdout;
  }
  onTestFinished(() => endProcessesOf(bot));
  const shows = (text) => until(text, async () => (await tmux("person", "capture-pane", "-p", "-J")).includes(text));
  expect(await bot.cli("attach")).toMatchObject({ code: 1, stderr: expect.stringMatching(/not running.* start$/m) });

  await tmux("default", "new-session", "-d", "-s", "ops", "echo in the bot pane; exec sleep 600");
  expect(await bot.cli("attach")).toMatchObject({ code: 2, stderr: expect.stringContaining("needs a terminal") });
  await tmux("person", "new-session", "-d", "sh", "-c", '"$0" attach; echo "left with $?"; read -r _', launcher);
  await shows("in the bot pane");

  await tmux("default", "new-session", "-d", "-s", "work", "echo my work; exec sh");
  await tmux("default", "switch-client", "-t", "=work");
  await shows("my work");
  await tmux("person", "send-keys", `${launcher} attach`, "Enter");
  await shows("in the bot pane");
  await tmux("person", "send-keys", "C-b", "d");
  await shows("left with 0");
});
