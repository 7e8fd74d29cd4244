import { MINUTE, oneLine, SECOND } from "../../../src/monitor-api.ts";
import { readBoard } from "../board/read.ts";
import { isCalled } from "../board/select.ts";
import { CONFIG_FILE, type Config, readConfig } from "../config.ts";
import type { Board, Project, Standing } from "../results.ts";
import { freshBoard } from "../watch/fresh.ts";
import { failing, regressionText } from "./news.ts";
import type { ToolCall } from "./turn-event.ts";

type Gate = Config["gate"];
type Rule = Gate["protected_actions"][number];

/** How long a gate waits for a result. A client gives the hook 15 minutes. */
export const GATE_WAIT_LIMIT = 14 * MINUTE;
/** The loop pushes from `cycle end`, which its client would cut short. */
const PUSH_WAIT_LIMIT = 45 * SECOND;

/** Judges a tool call by `gate.protected_actions`. It gives nothing, at once, for a call that no rule names. */
export async function judgeCall(
  project: Project,
  gate: Gate,
  call: ToolCall,
): Promise<{ board: Board; red: Standing[]; reasons: string[]; warnings: string[] } | undefined> {
  const rules = gate.protected_actions.filter((rule) => matches(rule, call));
  if (rules.length === 0) return undefined;
  const { board, red } = await judge(project, gate, rules, GATE_WAIT_LIMIT);
  const denial =
    "This call is a protected action in .overwatch.json, and is denied while its checks fail. Fix them, then try it again.";
  const reasons = red.length > 0 ? [denial, ...red.map(regressionText)] : [];
  return { board, red, reasons, warnings: unknownChecks(rules, board) };
}

/** A warning for each name in the rules' `checks` that selects nothing, and so guards nothing. */
export function unknownChecks(rules: readonly Rule[], { checks }: Board): string[] {
  const known = checks.map(({ name }) => oneLine(name)).join(", ") || "none";
  return [...new Set(rules.flatMap((rule) => rule.checks ?? []))]
    .filter((wanted) => !checks.some((check) => isCalled(check, wanted)))
    .map(
      (wanted) =>
        `${CONFIG_FILE} protects an action by "${oneLine(wanted)}", which is no check's name or language. The checks are: ${known}.`,
    );
}

/** Why the loop's own push must wait: a rule would deny the agent's `git push`. */
export async function pushHold(project: Project): Promise<string | undefined> {
  if (readBoard(project).watcher === "off") return undefined;
  const { enabled, gate } = readConfig(project);
  const rules = gate.protected_actions.filter((rule) =>
    ["bash", "shell"].some((tool_name) => matches(rule, { tool_name, tool_input: { command: "git push" } })),
  );
  if (!enabled || rules.length === 0) return undefined;
  const { board, red } = await judge(project, gate, rules, PUSH_WAIT_LIMIT);
  if (red.length > 0) return `git push is protected, and tests fail (${red.map(failing).join("; ")})`;
  // Only a watcher carries the run on. Without one, a slow suite would hold the push for ever.
  const pending = !board.current && board.watcher === "up";
  return pending ? "git push is protected, and the tests of the last edit are still running" : undefined;
}

async function judge(project: Project, gate: Gate, rules: readonly Rule[], waitLimit: number) {
  const board = await freshBoard(project, waitLimit);
  const guards = (check: Standing) =>
    rules.some(({ checks }) => !checks?.length || checks.some((wanted) => isCalled(check, wanted)));
  const counts = ({ outcome, regressions, doubt }: Standing) =>
    outcome === "red" && (regressions.length > 0 || doubt !== undefined || gate.inherited === "block");
  return { board, red: board.checks.filter(counts).filter(guards) };
}

function matches({ tool, command }: Rule, { tool_name, tool_input }: ToolCall): boolean {
  if (tool.toLowerCase() !== tool_name?.toLowerCase()) return false;
  const given = tool_input?.command ?? tool_input?.cmd;
  const line = Array.isArray(given) ? given.join(" ") : given;
  return !command || (typeof line === "string" && line.search(command) >= 0);
}
