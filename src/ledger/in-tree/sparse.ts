import { join } from "node:path";
import { readText } from "../../system/files/files.ts";
import { otherWriter } from "../../system/git/checkout.ts";
import { git } from "../../system/git/git.ts";
import type { Repo } from "../../system/git/repo.ts";
import { stateBranch } from "../branch/live.ts";
import { LEDGER } from "../files.ts";

/** Adds `logs/` to a sparse checkout. Without it the seen keys would seem lost, and git would refuse the commit. */
export function includeInSparseCheckout(repo: Repo): void {
  const patterns = readText(join(repo.gitDir, "info/sparse-checkout"));
  if (patterns === undefined || /^\/?logs\/?$/m.test(patterns) || stateBranch(repo) || otherWriter(repo)) return;
  const isCone = git(repo.root, ["config", "--bool", "core.sparseCheckoutCone"]).stdout.trim() === "true";
  // The patterns outlast `git sparse-checkout disable`. This then fails, and changes nothing.
  git(repo.root, ["sparse-checkout", "add", isCone ? LEDGER.folder : `/${LEDGER.folder}/`]);
}
