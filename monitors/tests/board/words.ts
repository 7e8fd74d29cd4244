import { oneLine } from "../../../src/monitor-api.ts";
import type { Board, Standing } from "../results.ts";

const NAMES_SHOWN = 3;

/** Such as `js ✓ 31 passed · go billing ✗ 2 failed: TestRefund`. */
export function statusLine({ enabled, watcher, current, checks }: Board): string {
  if (!enabled) return "tests are switched off in .overwatch.json";
  const parts = checks.map((check) => `${oneLine(check.name, 60)} ${verdict(check)}`);
  const running = !current && watcher === "up";
  if (parts.length === 0 && !running) parts.push(current ? "no checks found" : "no results yet");
  else if (!current) parts.push(running ? "running" : "out of date");
  if (watcher === "down") parts.push("watcher down");
  return parts.join(" · ");
}

export function namesOf(failures: readonly { name: string }[], limit = NAMES_SHOWN): string {
  const names = failures.slice(0, limit).map(({ name }) => oneLine(name, 100));
  return `${names.join(", ")}${failures.length > limit ? ` and ${failures.length - limit} more` : ""}`;
}

function verdict({ outcome, passed, failed, regressions, suspects = [], inherited, report, doubt }: Standing): string {
  if (outcome === "unrun") return `? could not run: ${oneLine(report, 120)}`;
  const fresh = [...suspects, ...regressions];
  if (fresh.length > 0) return `✗ ${failed} failed: ${namesOf(fresh)}${inherited ? ` (${inherited} inherited)` : ""}`;
  if (doubt) return `? could not tell: ${failed} failed, ${passed} passed`;
  if (outcome === "red") return `~ ${passed ? `${passed} passed, ` : ""}${inherited} inherited`;
  return passed ? `✓ ${passed} passed` : "✓";
}
