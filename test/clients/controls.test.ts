import { expect } from "vitest";
import { launcher } from "../support/bot.ts";
import { addChannel } from "../support/liveness.ts";
import { systemdTest } from "../support/systemd.ts";
import { until } from "../support/until.ts";
import { BEGIN, reading } from "./support/client.ts";
import { signIn } from "./support/home.js";
import { startModel } from "./support/model.js";

const SECRET = "hunter2-".repeat(30);

/** A model that begins a cycle at each prompt. While it `hangs`, it never gets past the first command of the work. */
function workingModel(kind, hang) {
  const model = { hangs: true, last: "", step };
  function next(result): [string, object] {
    if (model.last === "hang" && /Process running/.test(result)) return ["hang", { after: new Promise(() => {}) }];
    if (result === undefined || ["read", "hang"].includes(model.last)) return ["begin", BEGIN];
    if (result.includes("must read its reground pack")) return ["read", reading(kind, result)];
    if (model.last !== "begin" || !result.includes("When done:")) return ["done", { text: "Done." }];
    return model.hangs ? ["hang", { command: hang }] : ["end", { command: `${launcher} cycle end --records 1` }];
  }
  function step({ result }) {
    const [name, chosen] = next(result);
    model.last = name;
    return chosen;
  }
  return model;
}

for (const kind of ["claude", "codex"]) {
  systemdTest(
    `${kind} is interrupted, restarted and stopped in a hung command, and its item is still done`,
    async (tools) => {
      const { host } = tools;
      const bot = tools.makeBot();
      const script = workingModel(kind, `./hang ${SECRET}`);
      const model = await startModel(script.step);
      tools.onFinished(() => model.close());
      signIn(bot.env, model.url, [bot.root]);
      Object.assign(bot.env, { PATH: `${process.env.CLIENTS_PATH}:${bot.env.PATH}`, SHELL: "/bin/bash" });
      async function cli(words) {
        const { code, stdout, stderr } = await bot.cli(`${words} --json`);
        expect(code, stdout + stderr).toBe(0);
        return JSON.parse(stdout);
      }

      bot.git("rm", "-q", "opsbot.json");
      bot.git("commit", "-qm", "Not a bot");
      await cli(`init --unattended --name ops --adapter tmux --client ${kind}`);
      const messages = addChannel(bot);
      bot.write("hang", `#!/bin/sh\ntrap '' HUP\nexec tail -f hang ${kind}.marker\n`, 0o755);
      bot.write(".claude/settings.local.json", JSON.stringify({ permissions: { allow: ["Bash(./hang *)"] } }));
      const settings = JSON.parse(bot.read("opsbot.json"));
      if (kind === "codex") settings.runtime.restart.args.push("--dangerously-bypass-hook-trust");
      bot.git("add", "-A");
      bot.git("commit", "-qm", "Set up opsbot");
      bot.configure({ ...settings, cadence: { cap: 2 } });
      await cli("infra install");

      const hung = async () =>
        (await host.run("pgrep", ["-f", `^tail -f hang ${kind}`])).stdout.split("\n").filter(Boolean);
      const waitFor = (what, condition) =>
        until(what, condition).catch(async ({ message }) =>
          expect.fail(`${message}\n${(await bot.cli("screen")).stdout}\n${(await bot.cli("nudge --dry-run")).stdout}`),
        );
      const seen = new Set();
      async function hangsAgain() {
        const pid = await waitFor("a new command hangs", async () => (await hung()).find((each) => !seen.has(each)));
        seen.add(pid);
        return pid;
      }
      const session = () => JSON.parse(bot.read(".git/opsbot/sessions.json")).loop.id;
      const items = () => JSON.parse(bot.read(".git/opsbot/items.json"));

      await cli("emit --key first --text Hello");
      await hangsAgain();
      await host.run("sh", ["-c", `mkdir -p ~/.config/opsbot && echo TOKEN=${SECRET} >~/.config/opsbot/ops.env`], bot);
      const { screen } = await cli("screen");
      expect(screen).not.toContain("hunter2");

      expect(await cli("pause --interrupt")).toMatchObject({ paused: true, interrupt: "interrupted" });
      expect(await cli("lock status")).toEqual({ state: "free" });
      expect(await cli("interrupt")).toMatchObject({ outcome: "no-turn", agent: { state: "idle" } });
      await cli("resume");
      await hangsAgain();

      expect(await cli("interrupt")).toMatchObject({ outcome: "interrupted" });
      await hangsAgain();

      const first = session();
      expect(await cli("restart")).toMatchObject({ ended: true });
      expect([await hangsAgain()]).toEqual(await hung());
      expect(session()).toBe(first);

      await cli("restart --fresh");
      expect([await hangsAgain()]).toEqual(await hung());
      expect(session()).not.toBe(first);

      expect(await cli("stop")).toMatchObject({ stopped: true, ended: true });
      expect(await hung()).toEqual([]);
      for (const unit of ["nudge", "watchdog"]) await host.systemctl("start", `opsbot-ops-${unit}.service`);
      expect(await cli("status")).toMatchObject({ verdict: "stopped", details: { lock: { state: "free" } } });
      expect(await bot.cli("screen")).toMatchObject({ code: 1 });
      expect(items()).toEqual([expect.not.objectContaining({ parked: expect.anything() })]);

      script.hangs = false;
      await cli("start");
      await waitFor("the item is done", () => items().length === 0);
      expect(messages()).toEqual([]);
    },
    240_000,
  );
}
