import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Call, Reply } from "../../command.ts";
import { readHistory } from "../../operator/report/history.ts";
import { renderMetrics } from "../../operator/status/metrics.ts";
import { readAllStatuses, readStatus, type Status, unreadableStatus } from "../../operator/status/status.ts";
import { type Hour, STRIP_HOURS, stripOf } from "../../operator/status/strip.ts";
import { isWell } from "../../operator/status/well.ts";
import { SETTINGS_FILE } from "../../settings/schema.ts";
import { openBotOrLastGood } from "../../state/bot/open.ts";
import { Fault, messageOf } from "../../system/fault.ts";
import type { Repo } from "../../system/git/repo.ts";
import { programName } from "../../system/launcher/command-line.ts";
import { HOUR } from "../../system/time.ts";
import { columns } from "../style.ts";
import { listText, statusText } from "./status-text.ts";

type Where = Pick<Call, "repo" | "now">;

export async function statusReply(call: Where, flags: { all: boolean; prometheus: boolean }): Promise<Reply> {
  if (flags.all) {
    const statuses = await readAllStatuses(call.now);
    if (flags.prometheus) return { text: renderMetrics(statuses), json: null };
    const text =
      listText(statuses) || `No bot is installed for this user. In a bot, run: ${programName()} infra install`;
    return { text, json: statuses, exit: statuses.length > 0 && statuses.every(isWell) ? "done" : "refused" };
  }
  const { status, hours } = await readHere(call);
  if (flags.prometheus) return { text: renderMetrics([status]), json: null };
  return { text: statusText(status, hours), json: { ...status, hours }, exit: isWell(status) ? "done" : "refused" };
}

async function readHere(call: Where): Promise<{ status: Status; hours: Hour[] }> {
  let repo: Repo;
  try {
    repo = { ...(await call.repo()), readOnly: true };
  } catch (error) {
    throw await noBot(messageOf(error));
  }
  try {
    const bot = await openBotOrLastGood(repo);
    const status = await readStatus(bot);
    const now = bot.now();
    return { status, hours: stripOf(readHistory(bot, now - STRIP_HOURS * HOUR, now), now) };
  } catch (error) {
    const name = (await installed()).find(({ root }) => root === repo.root)?.name;
    if (name || existsSync(join(repo.root, SETTINGS_FILE))) {
      return { status: unreadableStatus({ ...repo, name }, error), hours: [] };
    }
    throw await noBot(`${repo.root} is not a bot: it has no ${SETTINGS_FILE}.`);
  }
}

/** This is the first thing that a new user sees. */
async function noBot(why: string): Promise<Fault> {
  const names = (await installed()).map(({ name }) => name);
  const steps = [
    ...(names.length > 0 ? [[`See your bots (${names.join(", ")}):`, `${programName()} status --all`]] : []),
    ["Turn a git repository into a bot:", `${programName()} init`],
    ["List the commands:", `${programName()} --help`],
  ];
  return new Fault("unusable", [why, "", ...columns(steps, "  ")].join("\n"));
}

async function installed() {
  return (await import("../../infra/installed/files.ts")).installedBots();
}
