import { CHANNELS } from "../../alerts/channels/services.ts";
import { command } from "../../command.ts";
import { asSpan } from "../values.ts";

const replies = () => import("../replies/doctor.ts");

export const operatorCommands = [
  command({
    name: "init",
    summary: "Turn this git repository into a bot, overwriting nothing",
    flags: {
      name: { value: "NAME", help: "the bot's name (default: from the folder's)" },
      agent: { value: "NAME", help: "the agent's name in tmux or herdr (default: the bot's)" },
      channel: {
        value: "KIND",
        choices: [...CHANNELS, "none"],
        help: `where to tell you of trouble: ${CHANNELS.join(", ")} or none`,
      },
      adapter: { value: "NAME", choices: ["herdr", "tmux"], help: "herdr (the default if it is on PATH) or tmux" },
      client: {
        value: "CLIENT",
        choices: ["claude", "codex"],
        help: "claude or codex (the default if only it is on PATH)",
      },
      unattended: { help: "turn on all that a bot needs with nobody there (the default answer on a terminal)" },
      restart: { help: "have the units start the agent whenever it is gone, after a reboot too" },
      yes: { short: "y", help: "ask nothing, and take the defaults" },
    },
    example: "init --unattended --name ops --channel slack --yes",
    exits: "0 done · 1 cancelled, or a file that is there cannot be parsed",
    run: async (call) => (await import("../replies/init.ts")).initReply(await call.repo(), call.flags),
  }),
  command({
    name: "doctor",
    summary: "Check everything from the settings to the channel, and print a fix for each fault",
    example: "doctor --json",
    exits: "0 all is well · 1 a fault",
    async run(call) {
      const { doctor } = await import("../../operator/doctor/index.ts");
      return (await replies()).doctorReply(await doctor(await call.repo()));
    },
  }),
  command({
    name: "drill",
    summary: "Send a test alarm from inside a unit, and ask the runtime for the agent",
    flags: {
      agent: { help: "also send one harmless item through the agent, and pass only once a cycle has closed it" },
      within: { value: "SPAN", help: "how long the agent has for that (default: 5m); implies --agent" },
    },
    example: "drill --agent",
    exits: "0 passed · 1 failed, or the units are not installed",
    async run(call) {
      const { agent, within } = call.flags;
      const limit = agent || within !== undefined ? asSpan("--within", within ?? "5m") : undefined;
      const { drill } = await import("../../operator/drill/index.ts");
      return (await replies()).drillReply(await drill(await call.botOrLastGood(), limit));
    },
  }),
  command({
    name: "drill-inside",
    summary: "The part of a drill that runs in its unit",
    example: "drill-inside --json",
    internal: true,
    async run(call) {
      const json = await (await import("../../operator/drill/trial.ts")).trial(await call.botOrLastGood());
      return { text: JSON.stringify(json), json };
    },
  }),
];
