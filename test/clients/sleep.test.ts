import { expect } from "vitest";
import { systemdTest } from "../support/systemd.ts";
import { obedientAgent } from "./support/obedient.ts";
import { startUnattended } from "./support/unattended.ts";

/** The bot checks every two seconds, and looks for its agent every six. */
const SETTINGS = { cadence: { cap: 2 }, liveness: { interval_minutes: 0.1 } };

for (const kind of ["claude", "codex"]) {
  systemdTest(
    `${kind} sleeps through quiet checks, runs one cycle for an item, and comes back when killed asleep`,
    async (tools) => {
      const agent = await startUnattended(tools, kind, (bot) => obedientAgent(kind, [bot.root]), SETTINGS);
      const { bot, model, cli } = agent;
      const checks = () => agent.log().filter(({ by }) => by === "unit").length;
      async function staysAsleep(count) {
        await agent.waitFor("the turn has ended", () => agent.session().turn.state === "ended");
        const requests = model.requests.length;
        const goal = checks() + count;
        await agent.waitFor(`${count} more checks have run`, () => checks() >= goal);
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
