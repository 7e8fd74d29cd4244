import { command, DRY_RUN, NOTHING_CHANGED } from "../../command.ts";
import { uninstall } from "../../operator/upkeep/uninstall.ts";
import { columns } from "../style.ts";
import { changeRows, commitAdvice } from "./upgrade.ts";

export const commands = [
  command({
    name: "uninstall",
    summary: "Stop the agent, remove the units and hooks, and list the data that is left",
    flags: DRY_RUN,
    example: "uninstall --dry-run",
    exits: "0 done · 1 the agent may still run, or something could not be removed or pushed",
    async run(call) {
      const repo = await call.repo();
      const done = await uninstall(repo);
      const { agent, units, hooks, record, kept } = done;
      const faults = [
        ...(agent.outcome === "left"
          ? [`The agent was not stopped: ${agent.detail}. If it runs, end it yourself.`]
          : []),
        ...hooks.flatMap(({ problems }) => problems),
        ...(record?.outcome === "failed"
          ? [`${record.branch} was not pushed: ${record.error}. Run uninstall again before another host takes over.`]
          : []),
      ];
      const lines = [
        ...(agent.outcome === "stopped" ? [`${repo.readOnly ? "Would stop" : "Stopped"} the agent.`] : []),
        ...(agent.outcome === "absent" ? ["The agent is not running."] : []),
        ...changeRows(units, hooks, "remove"),
        ...(record?.outcome === "pushed" ? [`Pushed the record to ${record.branch}.`] : []),
        ...(kept.length > 0
          ? ["", "Left in place:", ...columns(kept.map(({ path, what }) => [`  ${path}`, what]))]
          : []),
        ...(repo.readOnly ? [NOTHING_CHANGED] : commitAdvice(repo, hooks, "Remove the bot's hooks")),
      ];
      return {
        text: lines.join("\n"),
        json: { ...done, dryRun: repo.readOnly },
        warnings: [...(units?.warnings ?? []), ...faults],
        exit: faults.length > 0 ? "refused" : "done",
      };
    },
  }),
];
