import { existsSync } from "node:fs";
import { join } from "node:path";
import { CLIENTS } from "../../clients/index.ts";
import { SETTINGS_FILE } from "../../settings/schema.ts";
import { type Bot, openBotOrLastGood, settingsCopyPath } from "../../state/bot/open.ts";
import { messageOf } from "../../system/fault.ts";
import { checkoutAt, findRepo, type MonitorSchemas, type Repo, type RepoOptions } from "../../system/git/repo.ts";
import type { Clock } from "../../system/time.ts";
import { claimEvent, type Scope } from "./claims.ts";
import type { Hook } from "./input.ts";
import { type Role, recordHook, roleOf } from "./session.ts";

export interface HookEvent extends Hook {
  /** The folder that the session works in. */
  folder: string;
  /** Which of the client's files holds the entry that fired. */
  scope: Scope;
  /** Missing outside git. */
  repo?: Repo;
  /** Missing outside a bot. */
  bot?: Bot;
  /** What the session is to the loop. Missing outside a bot. */
  role?: Role;
}

/** The answer to a permission request, as the clients take it. */
export type Permission = { behavior: "allow"; updatedInput?: object } | { behavior: "deny"; message: string };

export interface Answer {
  /** Text for the model. On Stop, it makes the turn go on. */
  context?: string;
  /** Lets a tool call run with no permission prompt, unless another handler denies it. */
  allow?: boolean;
  /** Why a tool call must not run. */
  deny?: string;
  /** Why a tool call must not run, and its turn is to end. No further handler is asked. */
  stop?: string;
  /** Why the turn must not stop, or the prompt not be sent. */
  block?: string;
  /** Starts a turn in an idle session, with this text. It answers an Idle event. */
  wake?: string;
  /** Text for the person at the client. It changes nothing about the turn. */
  notice?: string;
  /** It answers a PermissionRequest event, in place of a person. */
  permission?: Permission;
}

/**
 * A handler gets every event of the entries that it is a member of. A monitor's may get one twice, from a project's
 * entry and a global one.
 */
export type Handler = (event: HookEvent) => Answer | undefined | Promise<Answer | undefined>;

export interface Dispatch {
  hook: Hook;
  folder: string;
  scope: Scope;
  now: Clock;
  monitorSchemas: MonitorSchemas;
  /** Whether the loop is a member of the entry, so that the event is to be recorded for it. */
  forLoop: boolean;
}

/** Runs the handlers in order and merges their answers. It never throws: a step that fails costs only its own part. */
export async function dispatch(
  { hook, folder, scope, now, monitorSchemas, forLoop }: Dispatch,
  handlers: Record<"loop" | "monitors", readonly Handler[]>,
): Promise<{ answer: Answer; faults: string[] }> {
  const faults: string[] = [];
  const attempt = async <T>(step: () => T | Promise<T>): Promise<T | undefined> => {
    try {
      return await step();
    } catch (error) {
      faults.push(messageOf(error));
      return undefined;
    }
  };

  const repo = repoAround(folder, { now, readOnly: false, monitorSchemas });
  const bot = repo && (await attempt(() => botIn(repo)));
  const role = bot && (await attempt(() => roleOf(bot, hook)));
  const event: HookEvent = { ...hook, folder, scope, repo, bot, role };
  const answerBy = async (chosen: readonly Handler[]) => {
    const answers: Answer[] = [];
    for (const handler of chosen) {
      const answer = (await attempt(() => handler(event))) ?? {};
      if (answer.stop) return CLIENTS[hook.client].hooks.canStopTurn ? answer : { deny: answer.stop };
      answers.push(answer);
    }
    return merge(answers);
  };
  const name = hook.input.hook_event_name;
  // Judging a tool call twice does no harm, and a denial should not depend on a claim.
  if (bot && forLoop && name !== "PreToolUse") {
    const claimed = await attempt(() => claimEvent(bot, hook, scope));
    if (claimed === false) return { answer: await answerBy(handlers.monitors), faults };
    if (name !== "Stop") await attempt(() => recordHook(bot, hook));
  }
  const answer = await answerBy([...(forLoop ? handlers.loop : []), ...handlers.monitors]);
  // A Stop that is answered does not end the turn.
  if (bot && forLoop && name === "Stop" && !answer.block && !answer.context) await attempt(() => recordHook(bot, hook));
  return { answer, faults };
}

function repoAround(folder: string, options: RepoOptions): Repo | undefined {
  try {
    return checkoutAt(folder, options) ?? findRepo(folder, options);
  } catch {
    return undefined;
  }
}

/** Settings that cannot be used are a fault only in a checkout that has the file. */
async function botIn(repo: Repo): Promise<Bot | undefined> {
  const hasSettings = existsSync(join(repo.root, SETTINGS_FILE));
  if (!hasSettings && !existsSync(settingsCopyPath(repo))) return undefined;
  try {
    const bot = await openBotOrLastGood(repo);
    return hasSettings || !bot.settingsFault ? bot : undefined;
  } catch (error) {
    if (hasSettings) throw error;
    return undefined;
  }
}

function merge(answers: readonly Answer[]): Answer {
  const all = (part: "context" | "deny" | "block" | "wake" | "notice") =>
    answers.flatMap((answer) => answer[part] || []).join("\n\n") || undefined;
  const deny = all("deny");
  const allow = !deny && answers.some((answer) => answer.allow);
  const permission = answers.find((answer) => answer.permission)?.permission;
  return {
    context: all("context"),
    allow,
    deny,
    block: all("block"),
    wake: all("wake"),
    notice: all("notice"),
    permission,
  };
}

/** The JSON that a client reads from a hook's stdout, or nothing. A plain denial is not in it: that goes by exit code. */
export function hookOutput(
  { client, input }: Hook,
  { context, allow, block, notice, stop, permission }: Answer,
): object | undefined {
  if (permission) return { hookSpecificOutput: { hookEventName: input.hook_event_name, decision: permission } };
  if (stop) {
    // Without the denial, the tool would still run.
    const denial = { hookEventName: input.hook_event_name, permissionDecision: "deny", permissionDecisionReason: stop };
    return { continue: false, stopReason: stop, hookSpecificOutput: denial };
  }
  const permits = allow && CLIENTS[client].hooks.takesAllow;
  const specific = { additionalContext: context, permissionDecision: permits ? "allow" : undefined };
  const output = {
    ...(notice && { systemMessage: notice }),
    ...(block && { decision: "block", reason: block }),
    ...((context || permits) && { hookSpecificOutput: { hookEventName: input.hook_event_name, ...specific } }),
  };
  return Object.keys(output).length > 0 ? output : undefined;
}
