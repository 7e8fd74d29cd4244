import { isUtf8 } from "node:buffer";
import { lstatSync, readFileSync, readlinkSync, realpathSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import * as z from "zod/mini";
import { Fault, messageOf } from "../../system/fault.ts";
import { ifPresent, replaceFile } from "../../system/files/files.ts";
import { parseJson } from "../../system/json.ts";

const groupSchema = z.object({
  matcher: z.optional(z.unknown()),
  hooks: z.optional(z.array(z.record(z.string(), z.unknown()))),
});
const contentSchema = z.object({
  hooks: z.optional(z.record(z.string(), z.array(groupSchema))),
  disableAllHooks: z.optional(z.unknown()),
});

export type Group = z.output<typeof groupSchema>;

export interface HookFile {
  bom: string;
  /** Valid JSON of the right shape, after the byte-order mark. A missing or blank file reads as an empty object. */
  text: string;
}

export function readHookFile(path: string): HookFile {
  const bytes = explained(`read ${path}`, () => ifPresent(() => readFileSync(path))) ?? Buffer.alloc(0);
  const whole = bytes.toString();
  const bom = whole.startsWith("\uFEFF") ? "\uFEFF" : "";
  const text = whole.trim() ? whole.slice(bom.length) : "{}\n";
  const fault = isUtf8(bytes) ? faultIn(text) : "it is not UTF-8";
  if (fault) throw new Fault("refused", `Cannot use ${path}: ${fault}. It is untouched. Correct it, then try again.`);
  return { bom, text };
}

export function contentOf(text: string): z.output<typeof contentSchema> {
  return contentSchema.parse(JSON.parse(text));
}

/** Replaces a file of the user's in one step. A link stays a link, and the file keeps its mode. */
export function rewrite(path: string, content: string): void {
  explained(`write ${path}`, () => {
    const mode = ifPresent(() => statSync(path).mode & 0o7777);
    replaceFile(behindLinks(path), content, mode);
  });
}

// Unlike realpath, this also follows a link to a file that does not exist yet.
function behindLinks(path: string): string {
  if (!ifPresent(() => lstatSync(path))?.isSymbolicLink()) return path;
  return behindLinks(resolve(realpathSync(dirname(path)), readlinkSync(path)));
}

function faultIn(text: string): string | undefined {
  const json = parseJson(text);
  if (json === undefined) {
    const errors: ParseError[] = [];
    parse(text, errors, { disallowComments: true });
    const [first] = errors;
    const line = text.slice(0, first?.offset).split("\n").length;
    return `it is not valid JSON${first ? ` (${printParseErrorCode(first.error)} on line ${line})` : ""}`;
  }
  const [issue] = contentSchema.safeParse(json).error?.issues ?? [];
  if (!issue) return undefined;
  const expected = issue.code === "invalid_type" && issue.expected === "array" ? "a list" : "an object";
  return `${issue.path.join(".") || "its content"} is not ${expected}`;
}

function explained<T>(doing: string, act: () => T): T {
  try {
    return act();
  } catch (error) {
    throw new Fault("unusable", `Cannot ${doing}: ${messageOf(error)}. Check that path and its permissions.`);
  }
}
