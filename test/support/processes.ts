import { codeOf } from "../../src/system/fault.ts";
import { listProcesses, treeOf, variableOf } from "../../src/system/process/list.ts";
import { until } from "./until.ts";

/**
 * Kills what runs with the bot's throw-away HOME, and waits until it is gone. `tmux kill-server` does neither: it hangs
 * up, and a client then writes to that HOME, and runs hooks, while the folder is being removed.
 */
export function endProcessesOf(bot) {
  return until("the bot's processes have ended", () => {
    const all = listProcesses();
    const left = all
      .filter(({ pid }) => variableOf(pid, "HOME")?.startsWith(`${bot.scratch}/`))
      .flatMap((each) => treeOf(each, all));
    // Children first, so that none lives to see its terminal close.
    for (const { pid } of left.toReversed()) kill(pid);
    return left.length === 0;
  });
}

function kill(pid) {
  try {
    process.kill(pid, "SIGKILL");
  } catch (error) {
    if (codeOf(error) !== "ESRCH") throw error;
  }
}
