import { lastingLauncher } from "../../system/launcher/lasting.ts";
import { shellQuote } from "../../system/text.ts";
import { programInSkill } from "./skill.ts";

/** What the agent may run without asking, by first words. Nothing that steers its supervision belongs here. */
export const LOOP_COMMANDS = [
  "cycle",
  "check",
  "items",
  "escalate",
  "emit",
  "next-delay",
  "status",
  "log tail",
  "tests run",
  "tests triage",
  "review show",
  "review answer",
  "review ack",
];

/** Each way in which the skill or a printed hint starts a command for the bot at `root`. */
export function spellings(root: string): string[] {
  const programs = new Set([programInSkill({ scope: "project", root }), shellQuote(lastingLauncher()), "opsbot-core"]);
  return [...programs].flatMap((program) => [program, `${program} -C ${shellQuote(root)}`]);
}
