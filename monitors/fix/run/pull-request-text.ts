import { count, oneLine } from "../../../src/monitor-api.ts";
import type { Change, Signal } from "../contracts.ts";
import type { Loop } from "../loop.ts";
import { withoutSecrets } from "../narration.ts";
import { withMarker } from "./marker.ts";
import { markOf, placeOf } from "./signals.ts";
import type { Fix } from "./verify.ts";

// Together these keep a body under GitHub's 65,536 characters.
const MAX_LISTED = 25;
const MAX_CLAIMS = 1500;

/** It is the commit's subject too, where a signal's "fixes #1" would close an issue, so it quotes none. */
export function titleOf({ label }: Loop, { picked }: Fix): string {
  const [file = "", ...others] = new Set(picked.map(({ location }) => location?.file));
  const where = others.length === 0 && /^[\w./-]{1,100}$/.test(file) ? ` in ${file}` : "";
  return `${oneLine(label, 100)}: fix ${count(picked.length, "signal")}${where}`;
}

export function bodyOf(loop: Loop, { picked, besides, changes }: Fix): string {
  const { preCommit, verify } = loop.config.hooks ?? {};
  const command = typeof verify === "string" ? `: ${code(withoutSecrets(loop.config, verify))}` : ".";
  const checks = [
    `The sensor ran again${preCommit ? " after `hooks.preCommit`" : ""}: these signals are gone, and none is new.`,
    verify ? `\`hooks.verify\` passed${command}` : "No tests ran: this loop has no `hooks.verify`.",
  ];
  const entry = (signal: Signal) =>
    [placeOf(signal), withoutSecrets(loop.config, signal.message)].filter(Boolean).map(code).join(" ");
  const text = [
    `The control loop ${code(loop.label)} made this change.`,
    deletionsIn(changes),
    section("Fixed", picked.map(entry)),
    section("Gone as well", besides.map(entry)),
    section("How it was checked", checks),
    "Comments from people with write access are applied to this branch. Start one with `/feedback` to have it kept for later fixes.",
  ];
  const claims = [...picked, ...besides].slice(0, MAX_CLAIMS).map(markOf);
  return withMarker(text.filter(Boolean).join("\n\n"), { loop: loop.slug, claims, comments: [], threads: {} });
}

/** Deleting a file is the cheapest way to silence a sensor. */
function deletionsIn(changes: readonly Change[]): string {
  const deleted = changes.filter(({ kind }) => kind === "deleted").map(({ path }) => code(path));
  return section(`⚠️ Deletes ${count(deleted.length, "file")}`, deleted);
}

function section(heading: string, items: readonly string[]): string {
  const more = items.length > MAX_LISTED ? [`and ${items.length - MAX_LISTED} more`] : [];
  const lines = [...items.slice(0, MAX_LISTED), ...more].map((item) => `- ${item}`);
  return lines.length > 0 ? `### ${heading}\n\n${lines.join("\n")}` : "";
}

/** In a code span, text mentions nobody, closes no issue and opens no tag. */
function code(text: string): string {
  const line = oneLine(text, 160);
  const fence = "`".repeat(1 + Math.max(0, ...(line.match(/`+/g) ?? []).map((run) => run.length)));
  return fence.length > 1 || !line ? `${fence} ${line} ${fence}` : `\`${line}\``;
}
