import { createHash } from "node:crypto";
import { Fault } from "../../../src/monitor-api.ts";
import type { Check } from "../checks/check.ts";
import { findChecks } from "../checks/find.ts";
import { readConfig } from "../config.ts";
import type { Project } from "../results.ts";
import { readSources, type Sources } from "./sources.ts";

type Plan = { enabled: boolean; checks: Check[]; fault?: string };

/** All that a result depends on, at one moment. */
export interface Survey extends Sources, Plan {
  beganAt: number;
  /** The plan as text, to tell whether it has changed. */
  planned: string;
  /** The same for two surveys only if nothing changed between them. */
  fingerprint: string;
}

export function survey(project: Project): Survey {
  const beganAt = project.now();
  const plan = planFor(project);
  const sources =
    plan.checks.length > 0 ? readSources(project) : { stamps: new Map<string, string>(), tracked: new Set<string>() };
  const planned = JSON.stringify(plan, (_, value: unknown) => (value instanceof RegExp ? String(value) : value));
  // Staging a file moves it in git's list, and changes nothing.
  const files = Array.from(sources.stamps, ([path, stamp]) => `${path}\0${stamp}`).sort();
  const fingerprint = createHash("sha256").update(planned).update(files.join("\0")).digest("hex");
  return { ...sources, ...plan, beganAt, planned, fingerprint };
}

function planFor(project: Project): Plan {
  try {
    const config = readConfig(project);
    return { enabled: config.enabled, checks: config.enabled ? findChecks(project, config) : [] };
  } catch (error) {
    if (error instanceof Fault) return { enabled: true, checks: [], fault: error.message };
    throw error;
  }
}
