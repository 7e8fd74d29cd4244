import { count } from "../../../src/monitor-api.ts";
import type { Failure } from "../results.ts";

const MAX_REPORT = 8000;

interface Facts {
  passed: number;
  failed: number;
  failures: Failure[];
  code: number | string;
  output: string;
  log: string;
}

/** What a reader is shown of a run: the failures, then the runner's own words, then where the rest is. */
export function reportOf({ passed, failed, failures, code, output, log }: Facts): string {
  const ending =
    typeof code === "string" ? `, ended by ${code}` : code !== 0 && failures.length === 0 ? `, exit ${code}` : "";
  const tally = failed === 0 ? `${passed} passed` : `${failed} failed, ${passed} passed${ending}`;
  const link = `\n\nFull log: ${log}`;
  const lead = [tally, ...failures.map(describe)].join("\n\n");
  const room = MAX_REPORT - link.length;
  // The output gives way first, so that it never crowds out a failure.
  const rest = room - lead.length > 200 ? cutMiddle(output.trim(), room - lead.length - 2) : "";
  return `${cutMiddle(`${lead}\n\n${rest}`.trimEnd(), room)}${link}`;
}

/** The same for a run that also has inherited failures. The runner's words are left out, since they repeat those. */
export function regressionReport(fresh: Failure[], inherited: number, log: string): string {
  const rest = `\n\n${count(inherited, "inherited failure")} besides, not yours to fix. Full log: ${log}`;
  return `${cutMiddle(fresh.map(describe).join("\n\n"), MAX_REPORT - rest.length)}${rest}`;
}

export function cutMiddle(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const mark = "\n[… cut …]\n";
  const half = Math.floor((limit - mark.length) / 2);
  return `${text.slice(0, half).replace(/\p{Cs}$/u, "")}${mark}${text.slice(-half).replace(/^\p{Cs}/u, "")}`;
}

function describe({ name, message, file, line }: Failure): string {
  const place = file ? ` (${file}${line ? `:${line}` : ""})` : "";
  return `✗ ${name}${place}\n${message.replace(/^(?=.)/gm, "  ")}`.trimEnd();
}
