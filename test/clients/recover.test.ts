import { expect } from "vitest";
import { launcher } from "../support/bot.ts";
import { systemdTest } from "../support/systemd.ts";
import { reading } from "./support/client.ts";
import { startUnattended } from "./support/unattended.ts";

const HANG = "sleep 86399";

/**
 * A model that runs the loop. For an item that says "Hang" or "Fail" it does so, unless the cycle was told of an
 * interruption. For one that says "Always hang" it learns nothing.
 */
function fallibleModel(kind, digests) {
  const hang =
    kind === "claude" ? { command: HANG } : { tool: "exec_command", input: { cmd: HANG, yield_time_ms: 30_000 } };
  function* turn() {
    const begin = { command: `${launcher} cycle begin` };
    let digest = yield begin;
    if (digest.includes("must read its reground pack")) {
      yield reading(kind, digest);
      digest = yield begin;
    }
    digests.push(digest);
    const isWarned = digest.includes("interrupted: ");
    if (digest.includes("Always hang") || (digest.includes("Hang") && !isWarned)) yield hang;
    if (digest.includes("Fail") && !isWarned) for (;;) yield { command: "ls /missing", after: pause() };
    const end = /^When done: (.+)$/m.exec(digest)?.[1];
    if (end) yield { command: end.replace("--records N", "--records 1") };
  }
  let running;
  return ({ text }) => {
    if (text.includes("Run one cycle")) running = turn();
    return running?.next(text).value ?? { text: "Sleeping." };
  };
}

const pause = () => new Promise((over) => setTimeout(over, 500));

async function startBot(tools, kind, liveness = {}) {
  const digests = [];
  const settings = { liveness: { stall_minutes: 10 / 60, ...liveness } };
  const args = kind === "claude" ? ["--allowedTools", "Bash"] : [];
  const agent = await startUnattended(tools, kind, () => fallibleModel(kind, digests), settings, args);
  const steps = () => agent.bot.jsonl(".git/opsbot/history/recovery.jsonl");
  const hungCommands = async () => (await tools.host.run("pgrep", ["-fx", HANG])).stdout;
  return { ...agent, digests, steps, hungCommands };
}

for (const kind of ["claude", "codex"]) {
  systemdTest(
    `${kind} gets past a hung command, a failing loop and a hung model call with no person`,
    async (tools) => {
      const agent = await startBot(tools, kind);
      const { cli, digests } = agent;

      await cli("emit --key one --text Hang");
      await agent.finishes(1);
      expect(digests.at(-1)).toMatch(/interrupted: .* item one: .*sleep 86399.*redelivered/s);
      expect(await agent.hungCommands()).toBe("");

      await cli("emit --key two --text Fail");
      await agent.finishes(2);
      expect(digests.at(-1)).toMatch(/interrupted: .*ls \/missing` fails again and again.*redelivered/s);

      // The model says nothing at all, so Claude Code puts the prompt back into its box at Esc.
      await agent.waitFor("the turn has ended", () => agent.session().turn.state === "ended");
      agent.model.steps.push({ text: "Never sent.", after: new Promise(() => {}) });
      await cli("emit --key three --text Hello");
      await agent.finishes(3);
      expect(digests.at(-1)).toMatch(/interrupted: .*the model has not answered.*Hello/s);

      expect(agent.steps().map(({ name, error }) => error ?? name)).toEqual(["interrupt", "interrupt", "interrupt"]);
      expect(await cli("items list")).toMatch(/^no open/);
      expect(agent.messages()).toEqual([]);
    },
    240_000,
  );
}

systemdTest(
  "claude is interrupted, resumed and started afresh for an item that always stalls, which is then parked",
  async (tools) => {
    const agent = await startBot(tools, "claude", { grace_minutes: 0.15 });
    const sessions = [];
    await agent.cli(["emit", "--key", "bad", "--text", "Always hang"]);
    for (const cycle of [1, 2, 3, 4]) {
      await agent.waitFor(`cycle ${cycle} has begun`, () => agent.digests.length >= cycle);
      sessions.push(agent.session());
    }

    expect(agent.steps().map(({ name, error }) => error ?? name)).toEqual(["interrupt", "resume", "fresh"]);
    const changes = (part) => sessions.slice(1).map((session, index) => session[part] !== sessions[index][part]);
    expect(changes("process")).toEqual([false, true, true]);
    expect(changes("id")).toEqual([false, false, true]);
    expect(await agent.hungCommands()).toBe("");
    await agent.waitFor("the operator has heard", () => /parked.*sleep 86399/s.test(JSON.stringify(agent.messages())));
  },
  240_000,
);
