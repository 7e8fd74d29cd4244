import { command, DRY_RUN, NOTHING_CHANGED } from "../../command.ts";
import { gitLine } from "../../operator/init/commit.ts";
import { takeBotOver } from "../../operator/take-over.ts";
import { type Move, moveToBranch, moveToTree, scriptsNamingLogs } from "../../operator/upkeep/move-record.ts";
import type { Bot } from "../../state/bot/open.ts";
import { git } from "../../system/git/git.ts";

export const commands = [
  command({
    name: "state migrate",
    summary: "Move the bot's record from logs/ in the working tree to a branch of its own",
    flags: { back: { help: "move it back into the working tree" }, ...DRY_RUN },
    example: "state migrate --dry-run",
    exits: "0 done, or nothing to move · 1 refused or stopped, with nothing lost",
    async run(call) {
      const bot = await call.bot();
      const { back = false } = call.flags;
      const move = await (back ? moveToTree(bot) : moveToBranch(bot));
      const scripts = back ? [] : scriptsNamingLogs(bot);
      const lines = back ? backLines(bot, move) : forwardLines(bot, move);
      return {
        text: [...lines, ...(bot.readOnly ? [NOTHING_CHANGED] : [])].join("\n"),
        json: { ...move, back, dryRun: bot.readOnly },
        warnings: scripts.map((path) => `${path} names logs/. If it means the bot's record, use $OPSBOT_LOGS there.`),
      };
    },
  }),
  command({
    name: "state take-over",
    summary: "Go on here after another host has pushed the state branch",
    example: "state take-over",
    exits: "0 done · 1 no state branch, or the remote cannot be asked",
    async run(call) {
      const { result, branch, pushed } = await takeBotOver(await call.botOrLastGood());
      return {
        text: result === "taken-over" ? `this host now continues ${branch}` : `the remote has nothing new on ${branch}`,
        json: { result, branch, push: pushed },
        warnings: pushed.outcome === "failed" ? [`push failed: ${pushed.error}`] : [],
      };
    },
  }),
];

function forwardLines(bot: Bot, { moved, branch }: Move): string[] {
  if (!moved) return [`The record is already on ${branch}.`];
  if (bot.readOnly) return [`Would move the record to ${branch}, and make one commit here that sets state.branch.`];
  const hasRemote = git(bot.root, ["remote"]).stdout !== "";
  return [
    `Moved the record to ${branch}. One commit here sets state.branch, and takes the record out of logs/.`,
    ...(hasRemote ? [`The bot no longer pushes this branch, so push that commit: ${gitLine(bot, "push")}`] : []),
    ...(bot.home ? [] : ["Set home_branch too, so that the settings do not change with what is checked out."]),
  ];
}

function backLines(bot: Bot, { moved, branch }: Move): string[] {
  if (!moved) return ["The record is already in the working tree."];
  if (bot.readOnly) return [`Would move the record from ${branch} to logs/, and commit that without state.branch.`];
  return [
    `Moved the record to logs/, and committed that without state.branch. ${branch} is left as it was.`,
    ...(bot.home ? ["Remove home_branch too, or the bot's own commits will keep the sync from pulling."] : []),
  ];
}
