import { hookOf } from "../../agent/hooks/run.ts";
import { packText, writePack } from "../../agent/reground/cold-start.ts";
import { howToRead } from "../../agent/reground/gate.ts";
import { command } from "../../command.ts";
import { HOOK_FLAGS, hookReply, readHookInput } from "../hook-call.ts";
import { monitorSections } from "../monitor-parts.ts";

export const commands = [
  command({
    name: "cold-start",
    summary: "Print the reground pack: what an agent must read before it acts",
    flags: { write: { help: "also write the pack, and refuse the session's tools until it is read" }, ...HOOK_FLAGS },
    example: "cold-start",
    async run(call) {
      const { write, client } = call.flags;
      const input = await readHookInput(call);
      const hook = hookOf(call.flags, input ?? {}, "SessionStart");
      if (write && (input || client)) return hookReply(call, hook);

      const bot = await call.botOrLastGood();
      const who = { session: hook.input.session_id ?? "", pid: hook.pid };
      if (write) {
        const { path, text } = await writePack(bot, who, monitorSections);
        const notice = `The agent's tools are refused until it has read the pack. ${howToRead(hook.client, path)}`;
        return { text: text.trimEnd(), json: { path, text }, warnings: [notice] };
      }
      const text = await packText(bot, who, monitorSections);
      return { text: text.trimEnd(), json: { text } };
    },
  }),
];
