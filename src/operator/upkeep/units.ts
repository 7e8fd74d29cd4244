import { ownedUnits } from "../../infra/compare.ts";
import { findUnitFolder, readUnitFiles } from "../../infra/installed.ts";
import { installation } from "../../state/installation.ts";
import type { Repo } from "../../system/git/repo.ts";

/** Whether the checkout has units, under any name. It needs no systemd. */
export function hasUnits(repo: Repo): boolean {
  return installation.read(repo) !== null || ownedUnits(repo, readUnitFiles(findUnitFolder().folder)).length > 0;
}
