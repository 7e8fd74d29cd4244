// What Claude Code has been told by its user: whom it trusts, and what it may run without asking.
import { homedir } from "node:os";
import { join } from "node:path";
import * as z from "zod/mini";
import { readText } from "../../system/files/files.ts";
import { parseJson } from "../../system/json.ts";

const stateSchema = z.object({
  projects: z._default(z.record(z.string(), z.object({ hasTrustDialogAccepted: z.optional(z.boolean()) })), {}),
});

const rules = z.catch(z.array(z.string()), []);
const settingsSchema = z.object({
  permissions: z.object({ allow: rules, ask: rules, deny: rules, defaultMode: z.optional(z.string()) }),
});

/** The modes in which a command that no rule names runs, or is judged, with no dialog. */
const UNASKING = ["bypassPermissions", "auto"];

export interface Permissions {
  allow: string[];
  /** The `deny` and `ask` rules, which go before any other. */
  blocking: { rule: string; file: string }[];
  /** The permission mode, if it is one that never asks. */
  unaskingMode?: string;
}

export function claudeStatePath(configDir: string | undefined): string {
  return join(configDir ?? homedir(), ".claude.json");
}

export function trustedByClaude(configDir: string | undefined): string[] {
  const path = claudeStatePath(configDir);
  const { data } = stateSchema.safeParse(parseJson(readText(path) ?? "{}"));
  if (!data) throw new Error(`${path} cannot be read`);
  return Object.keys(data.projects).filter((folder) => data.projects[folder]?.hasTrustDialogAccepted);
}

/** The permissions of a session in `root` with these arguments. Settings that an administrator manages are not read. */
export function claudePermissions(root: string, configDir: string | undefined, args: readonly string[]): Permissions {
  const files = [
    join(root, ".claude/settings.local.json"),
    join(root, ".claude/settings.json"),
    join(configDir ?? join(homedir(), ".claude"), "settings.json"),
  ].flatMap((file) => {
    const { data } = settingsSchema.safeParse(parseJson(readText(file) ?? ""));
    return data ? [{ file, ...data.permissions }] : [];
  });
  const line = args.join(" ");
  const mode = args.includes("--dangerously-skip-permissions")
    ? "bypassPermissions"
    : (/--permission-mode[ =](\w+)/.exec(line)?.[1] ?? files.find(({ defaultMode }) => defaultMode)?.defaultMode);
  const given = /--allowed-?tools[ =](.*?)( --|$)/i.exec(line)?.[1]?.match(/\w+(\(.*?\))?/g) ?? [];
  return {
    allow: [...files.flatMap(({ allow }) => allow), ...given],
    blocking: files.flatMap(({ file, deny, ask }) => [...deny, ...ask].map((rule) => ({ rule, file }))),
    unaskingMode: UNASKING.find((each) => each === mode),
  };
}

/** Whether a rule covers a simple shell command. `*` is any text, and a final ` *` or `:*` is any further words. */
export function coversCommand(rule: string, command: string): boolean {
  if (rule === "Bash") return true;
  const [, pattern, further] = /^Bash\((.*?)([ :]\*)?\)$/s.exec(rule) ?? [];
  if (pattern === undefined) return false;
  const source = pattern.replace(/\\[\\()*]|\W/g, (sign) => (sign === "*" ? ".*" : `\\${sign.at(-1)}`));
  return new RegExp(`^${source}${further ? "( .*)?" : ""}$`, "s").test(command);
}
