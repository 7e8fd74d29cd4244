import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { commonGitDir } from "../../system/git/git.ts";
import { commandLine } from "../../system/launcher/command-line.ts";
import { runProgram } from "../../system/process/program.ts";
import { count } from "../../system/text.ts";
import { type Answer, allowLoopFix, checking, no, unsure, yes } from "../../system/verdict.ts";
import type { Doctor, ExaminedAgent } from "../client.ts";
import { askCodex, type CodexView } from "./config.ts";
import { opensSandbox, sandboxOptionsIn, writableFolders } from "./sandbox.ts";

export const doctor: Doctor = {
  userFile: ({ CODEX_HOME = join(homedir(), ".codex") }) => join(CODEX_HOME, "config.toml"),
  async checks(agent) {
    const { bot, args, variables } = agent;
    const env = { ...variables, HOME: homedir() };
    const view = askCodex(bot.root, env, sandboxOptionsIn(args).overrides);
    return [
      ...(await checking("trust", async () => trustAnswer(agent, await view))),
      ...(await checking("allow", () => rulesAnswers(agent))),
      ...(await checking("sandbox", async () => sandboxAnswer(agent, await view, env))),
    ];
  },
};

function trustAnswer({ bot, args, folders, visit, isOurHook }: ExaminedAgent, { config, hooks }: CodexView): Answer {
  if (!folders.some((folder) => config.projects?.[folder]?.trust_level === "trusted")) {
    return no("Codex does not trust the folder yet, and will stop to ask you", visit);
  }
  const ours = hooks.filter(({ command }) => command && isOurHook(command));
  if (ours.length === 0) {
    // In a worktree, Codex takes the project's hooks from the main checkout.
    const scope = bot.gitDir === commonGitDir(bot) ? "project" : "global";
    return no("Codex finds no hooks of ours", commandLine(bot, `hook install --client codex --scope ${scope}`));
  }
  const bypassed = args.includes("--dangerously-bypass-hook-trust");
  const skipped = ours.filter(
    ({ enabled, trustStatus }) => !enabled || !(bypassed || trustStatus === "trusted" || trustStatus === "managed"),
  );
  if (skipped.length === 0) return yes("Codex trusts the folder and the hooks");
  const detail = `Codex skips ${count(skipped.length, "hook")} of ours until you trust them, at its start or in /hooks`;
  return no(detail, visit);
}

function rulesAnswers({ bot, rulesFault }: ExaminedAgent): Answer[] {
  const amiss = rulesFault();
  return amiss ? [no(amiss, commandLine(bot, "hook install"))] : [];
}

function sandboxAnswer({ bot, args, running }: ExaminedAgent, { config }: CodexView, env: NodeJS.ProcessEnv): Answer {
  const given = sandboxOptionsIn(args);
  const mode = given.mode ?? config.sandbox_mode ?? "workspace-write";
  if (mode === "danger-full-access") return yes("Codex runs with no sandbox");

  const tried = runProgram("codex", ["sandbox", "--", "true"], { cwd: bot.root, env });
  if (!tried.ok) {
    return no(
      `Codex's sandbox does not work here: ${tried.error}`,
      "Mend the host until this works: codex sandbox true",
    );
  }
  const { writable_roots = [], network_access = false } = config.sandbox_workspace_write ?? {};
  const roots = [...writable_roots, ...given.folders].map((folder) => resolve(bot.root, folder));
  const closed = writableFolders(bot).filter((folder) => !roots.some((root) => opens(root, folder)));
  const faults = [
    mode === "read-only" && "is read-only",
    closed.length > 0 && `does not let the loop write ${closed.join(" or ")}`,
    !network_access && "has no network access, which Node needs to run git",
  ].filter((fault) => fault !== false);
  if (faults.length === 0) return yes("Codex's sandbox lets a cycle run");

  const detail = `Codex's sandbox ${faults.join(", and ")}`;
  if (given.profile) return unsure(`${detail}, unless its profile says otherwise`);
  if (!opensSandbox(bot.settings)) return no(detail, allowLoopFix(bot));
  const restart = `Quit the agent, then run: ${commandLine(bot, "start")}`;
  return no(detail, running ? restart : "Take the sandbox's options out of runtime.restart.args.");
}

/** A writable root opens the folders below it, except for git's. */
function opens(root: string, folder: string): boolean {
  return `${folder}/`.startsWith(`${root}/`) && !folder.slice(root.length).split("/").includes(".git");
}
