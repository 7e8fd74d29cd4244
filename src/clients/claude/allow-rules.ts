import { findRepo } from "../../system/git/repo.ts";
import { shellQuote } from "../../system/shell-quote.ts";
import type { AllowRules } from "../client.ts";

/** What the agent may run without asking, by first words. Nothing that steers its supervision belongs here. */
const LOOP_COMMANDS = [
  "cycle",
  "check",
  "items",
  "escalate",
  "reply",
  "action",
  "emit",
  "next-delay",
  "status",
  "log tail",
  "tests run",
  "tests triage",
  "review show",
  "review answer",
  "review ack",
  "agenda",
];

const SKILL_RULE = "Skill(opsbot-loop)";
const READ_RULE = /^Read\(\/\/.*\/(reground\.md|opsbot\/digest\/\*\*)\)$/s;
const COMMAND_RULE = new RegExp(`^Bash\\((.*/)?opsbot-core'? (-C .+ )?(${LOOP_COMMANDS.join("|")}) \\*\\)$`, "s");

export const allowRules: AllowRules = {
  keptIn: "permissions",
  isOurs: (rule) => rule === SKILL_RULE || READ_RULE.test(rule) || COMMAND_RULE.test(rule),
  wanted({ root, programs, packPath }) {
    const starts = [...new Set(programs.map(shellQuote))].flatMap((name) => [name, `${name} -C ${shellQuote(root)}`]);
    const { stateDir } = findRepo(root, { now: Date.now, readOnly: true });
    return [
      SKILL_RULE,
      // A worktree's digests lie outside the project, as the pack always does. Two slashes start an absolute path.
      `Read(/${literal(packPath)})`,
      `Read(/${literal(stateDir)}/digest/**)`,
      ...starts.flatMap((start) => LOOP_COMMANDS.map((words) => `Bash(${literal(`${start} ${words}`)} *)`)),
    ];
  },
};

function literal(text: string): string {
  return text.replace(/[\\()*]/g, "\\$&");
}
