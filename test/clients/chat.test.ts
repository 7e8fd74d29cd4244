// A night with only a phone: the same story on each chat service, with real units and a real client.
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect } from "vitest";
import { discordServer } from "../support/chat/discord.ts";
import { ntfyServer } from "../support/chat/ntfy.ts";
import { slackServer } from "../support/chat/slack.ts";
import { telegramServer } from "../support/chat/telegram.ts";
import { systemdTest } from "../support/systemd.ts";
import { seconds } from "../support/timeline.ts";
import { obedientAgent } from "./support/obedient.ts";
import { startUnattended } from "./support/unattended.ts";

/** Who writes to each service, and the operator's id there. */
const SERVICES = {
  ntfy: { start: ntfyServer, operator: "operator", stranger: "stranger", id: "commands" },
  telegram: { start: telegramServer, operator: "41", stranger: "66", id: "41" },
  slack: { start: slackServer, operator: "U0ANN", stranger: "U0EVE", id: "U0ANN" },
  discord: { start: discordServer, operator: "41", stranger: "66", id: "41" },
};

const TRACKER_TOKEN = "made-up-tracker-token";

/** For "Make NAME", the agent needs a permission to make that file. It replies with what came of it, and runs an action. */
function makesFiles(client) {
  return function* ({ digest, keys, program, call }) {
    const name = /Make (\w+)/.exec(digest)?.[1];
    if (!name) return [];
    const command = `touch ../${name}`;
    const outsideSandbox = { cmd: command, sandbox_permissions: "require_escalated", justification: "May I?" };
    const said = yield* call({ command, ...(client === "codex" && { input: outsideSandbox }) });
    const denied = said.includes("Go on without it");
    const ticket = /ticket --.*/.exec(yield* call({ command: `${program} action ticket --close ${name}` }));
    yield* call({
      command: `${program} reply ${keys[0]} <<'END'\n${denied ? "No" : "Made"} ${name}: ${ticket?.[0]}\nEND`,
    });
    return denied ? keys : [];
  };
}

/** An unattended bot, to which the service is then added. */
async function setUp(tools, service, client) {
  const { host, onFinished } = tools;
  const chat = await SERVICES[service].start({ onFinished });
  const writeAtHome = (name, text) => {
    mkdirSync(dirname(join(host.home, name)), { recursive: true });
    writeFileSync(join(host.home, name), text, { mode: 0o600 });
  };
  const secrets = Object.entries({ ...chat.variables, TRACKER_TOKEN }).map((pair) => `${pair.join("=")}\n`);
  writeAtHome(".config/opsbot/ops.env", secrets.join(""));
  writeAtHome(
    ".config/systemd/user/opsbot-ops-nudge.service.d/test.conf",
    "[Service]\nExecStartPre=sh -c 'while [ -e %h/held ]; do sleep 0.2; done'\n",
  );

  const model = (bot) => obedientAgent(client, [bot.root], makesFiles(client));
  const agent = await startUnattended(tools, client, model, {
    chat: { operators: [`${service}:${SERVICES[service].id}`] },
  });
  const { bot, cli } = agent;
  // Whatever the agent starts is in its session, even with none of its variables.
  const asOperator = 'env -i HOME="$HOME" PATH="$PATH" "$OPSBOT_CORE" approvals list';
  bot.script("action.d/ticket", `${asOperator}; echo "ticket $* with $TRACKER_TOKEN"`);
  await cli(`channel add ${service}`);
  await cli("monitor add chat");
  bot.git("add", "-A");
  bot.git("commit", "-qm", "Add chat");
  await cli("infra install");

  return {
    ...agent,
    chat,
    /** Waits for a message on the operator's phone, and gives the match. */
    hears: (sign) =>
      agent.waitFor(`the phone shows ${sign}`, async () =>
        (await chat.shown()).map((text) => sign.exec(text)).find(Boolean),
      ),
    /** Runs `steps` while the nudge's unit is held, since that would revive the agent by itself. */
    async withoutNudges(steps) {
      writeAtHome("held", "");
      await host.systemctl("stop", "opsbot-ops-nudge.service");
      await steps();
      rmSync(join(host.home, "held"));
    },
  };
}

for (const [service, client] of [
  ["ntfy", "claude"],
  ["ntfy", "codex"],
  ["telegram", "claude"],
  ["slack", "codex"],
  ["discord", "codex"],
]) {
  systemdTest(
    `${client} is given work, allowed, revived and left unanswered through ${service}`,
    async (tools) => {
      const agent = await setUp(tools, service, client);
      const { bot, chat, hears } = agent;
      const { operator, stranger } = SERVICES[service];
      const rests = () => agent.waitFor("the turn has ended", () => agent.session().turn.state === "ended");

      // A message becomes a cycle, whose request only the operator can answer.
      await agent.waitFor("the watcher has started", () => bot.exists(`.git/opsbot/chat-${service}-cursor.json`));
      const first = await chat.say(operator, "Make first");
      const [, code] = await hears(/use Bash.*Make first.*Code: (\w+).*touch \.\.\/first/s);
      await chat.say(stranger, `deny ${code}`);
      expect(bot.exists("../first")).toBe(false);
      await chat.say(operator, `allow ${code}`);
      await hears(/Made first: ticket --close first with \[TRACKER_TOKEN\]/);
      expect(bot.exists("../first")).toBe(true);
      await agent.finishes(1);
      await rests();

      // A dead agent is revived, and does not depend on the watcher that started it.
      const [{ id }, killed] = [agent.session(), await agent.pid()];
      await agent.withoutNudges(async () => {
        await tools.host.run("kill", ["-KILL", "--", `-${killed}`]);
        await agent.waitFor("it is gone", async () => !(await agent.pid()));
        await chat.say(operator, "restart");
        await hears(/\bstarted · /);
      });
      const revived = await agent.pid();
      expect(["", killed]).not.toContain(revived);
      await tools.host.systemctl("restart", "opsbot-ops-monitor-chat");

      // A spent code allows nothing more, so the next request times out.
      bot.configure({ approvals: { wait_minutes: seconds(3) } });
      const thread = service === "ntfy" ? undefined : first;
      await chat.say(operator, "Make second", { thread });
      await agent.waitFor("it has asked again", () => JSON.parse(bot.read(".git/opsbot/approvals.json")).requests[1]);
      await chat.say(operator, `allow ${code}`);
      await hears(/was already allowed/);
      await hears(/was denied, after 3 s with no answer/);
      await hears(/No second: ticket/);
      await agent.finishes(2);
      await rests();

      expect(bot.exists("../second")).toBe(false);
      expect(JSON.parse(await agent.cli("items list --json"))).toMatchObject([{ item: { text: "Make second" } }]);
      expect([agent.session().id, await agent.pid()]).toEqual([id, revived]);
      const replies = (await chat.messages()).filter(({ text, message = text }) => message.includes(": ticket"));
      expect(replies.map((reply) => reply.thread)).toEqual([undefined, thread]);
      expect(agent.messages().filter(({ cause }) => cause !== "approval")).toMatchObject([{ cause: "escalate" }]);
      const conversation = JSON.stringify(agent.model.requests.at(-1));
      expect(conversation.match(/speaks for the operator, so it does not run/g)).toHaveLength(2);
      expect(conversation).not.toContain(TRACKER_TOKEN);
    },
    240_000,
  );
}
