import { createHash } from "node:crypto";
import { lstatSync, readFileSync, rmdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { listFolder, readText, removeFile } from "../../system/files.ts";
import { launcher, packageRoot } from "../../system/package.ts";
import { shellQuote } from "../../system/text.ts";
import { rewrite } from "./file.ts";
import { clientFolder, launcherInProject, type Target } from "./target.ts";

export interface SkillStatus {
  path: string;
  /** `stale` is ours and unedited, but from another version or for another launcher. */
  state: "current" | "stale" | "edited" | "missing";
}

export function skillStatus(target: Target): SkillStatus {
  const path = join(clientFolder(target), "skills", "opsbot-loop", "SKILL.md");
  // git may check a committed skill out with other line ends.
  const text = readText(path)?.replaceAll("\r\n", "\n");
  if (text === undefined) return { path, state: "missing" };
  if (text === skillText(target)) return { path, state: "current" };
  return { path, state: text === sealed(text.replace(/<!--.*\n$/, "")) ? "stale" : "edited" };
}

export function installSkill(target: Target, { path, state }: SkillStatus): void {
  if (state === "missing" || state === "stale") rewrite(path, skillText(target));
}

export function removeSkill({ path, state }: SkillStatus): void {
  if (state === "missing" || state === "edited") return;
  removeFile(path);
  const folder = dirname(path);
  if (lstatSync(folder).isDirectory() && listFolder(folder).length === 0) rmdirSync(folder);
}

function skillText(target: Target): string {
  const inside = launcherInProject(target);
  const program = shellQuote(inside ? `./${inside}` : launcher);
  const template = readFileSync(join(packageRoot, "templates/skill/SKILL.md"), "utf8");
  return sealed(`${template.replaceAll("{{launcher}}", () => program)}\n`);
}

/** The file carries its own checksum, so that an edit shows in any clone and to any version. */
function sealed(body: string): string {
  const sum = createHash("sha256").update(body).digest("hex").slice(0, 16);
  return `${body}<!-- opsbot-core ${sum}: "hook install" updates this file until you edit it. -->\n`;
}
