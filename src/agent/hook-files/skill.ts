import { readFileSync } from "node:fs";
import { join } from "node:path";
import { lastingLauncher } from "../../system/launcher/lasting.ts";
import { packageRoot } from "../../system/package.ts";
import { shellQuote } from "../../system/shell-quote.ts";
import { type SealedFile, type SealState, sealState } from "./sealed.ts";
import { clientFolder, launcherInProject, type Place, type Target } from "./target.ts";

export interface SkillStatus {
  path: string;
  state: SealState;
}

export function skillStatus(target: Target): SkillStatus {
  const file = skillFile(target);
  return { path: file.path, state: sealState(file) };
}

/** How the skill spells our program. The allow rules must match it. */
export function programInSkill(place: Place): string {
  const inside = launcherInProject(place);
  return shellQuote(inside ? `./${inside}` : lastingLauncher());
}

export function skillFile(target: Target): SealedFile {
  const program = programInSkill(target);
  const template = readFileSync(join(packageRoot, "templates/skill/SKILL.md"), "utf8");
  return {
    path: join(clientFolder(target), "skills", "opsbot-loop", "SKILL.md"),
    body: `${template.replaceAll("{{launcher}}", () => program)}\n`,
    seal: (sum) => `<!-- opsbot-core ${sum}: "hook install" updates this file until you edit it. -->`,
  };
}
