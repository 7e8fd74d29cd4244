import * as fs from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { run } from "./bot.ts";
import { endProcessesOf } from "./processes.ts";
import { until } from "./until.ts";

type Options = { host?: { run }; onPrompt?: string; onFinished? };

/**
 * Puts the stand-in agent on the bot's PATH as `claude` and `codex`: call it before `infra install`, and give the bot
 * `runtime.adapter: "tmux"`. Nothing runs until `launch()`, or until the product starts it. Under `systemdTest`, pass
 * `host`, so that tmux runs where the units can see its processes, and ends with them.
 */
export function addTmuxAgent(bot, { host, onPrompt = "", onFinished = onTestFinished }: Options = {}) {
  const folder = join(bot.scratch, "agent");
  const file = (name) => join(folder, name);
  fs.mkdirSync(folder);
  for (const kind of ["claude", "codex"]) fs.copyFileSync(join(import.meta.dirname, "stand-in-agent.js"), file(kind));
  bot.env.PATH = `${folder}:${bot.env.PATH}`;
  const { agent: name, session = "default" } = JSON.parse(bot.read("opsbot.json")).runtime;
  const beside = (program, args) => (host?.run ?? run)(program, args, { cwd: bot.root, env: bot.env });
  const put = (name, text) => {
    fs.writeFileSync(file("next"), text);
    fs.renameSync(file("next"), file(name));
  };
  const events = (type) =>
    (fs.existsSync(file("events")) ? fs.readFileSync(file("events"), "utf8") : "")
      .split("\n")
      .slice(0, -1)
      .map((line) => JSON.parse(line))
      .filter((event) => event.type === type);

  const agent = {
    /** Runs a command on the bot's own tmux server, and gives what it printed. */
    tmux: async (...args) => (await beside("tmux", ["-u", "-f", "/dev/null", "-L", session, ...args])).stdout.trim(),
    screen: () => agent.tmux("capture-pane", "-p", "-t", `=${name}:`),
    /** Starts the agent as an operator would, from a shell that outlives it, and waits for its input box. */
    async launch() {
      await agent.tmux("new-session", "-d", "-s", name, "bash", "--norc");
      await agent.tmux("send-keys", "-t", `=${name}:`, "claude", "Enter");
      await until("the agent has drawn itself", async () => (await agent.screen()).includes("───"));
    },
    /** The shell script that each later turn runs. */
    onPrompt: (script) => put("on-prompt", script),
    /** One of the modes that stand-in-agent.js lists, or "" for none. It holds for later launches too. */
    setMode: (mode) => put("mode", mode),
    /** Leaves a draft. "\u0015" clears it. */
    type: (text) => agent.tmux("send-keys", "-l", "-t", `=${name}:`, text),
    /** Signals the agent that was launched last. */
    kill: (signal = "KILL") => beside("kill", [`-${signal}`, `${events("launch").at(-1).pid}`]),
    /** `{argv, session, pid, cwd, env}` of each launch. */
    launches: () => events("launch"),
    prompts: () => events("prompt").map((event) => event.text),
    /** Whatever was typed at a dialog, or during a turn. */
    intrusions: () => events("intrusion").map((event) => event.input),
  };
  agent.onPrompt(onPrompt);
  if (!host) onFinished(() => endProcessesOf(bot));
  return agent;
}
