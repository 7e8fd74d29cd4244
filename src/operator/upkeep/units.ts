import { ownedUnits } from "../../infra/installed/compare.ts";
import { findUnitFolder } from "../../infra/installed/files.ts";
import { installation } from "../../state/installation.ts";
import type { Repo } from "../../system/git/repo.ts";
import { readUnitFiles } from "../../system/systemd/unit-files.ts";

/** Whether the checkout has units, under any name. It needs no systemd. */
export function hasUnits(repo: Repo): boolean {
  return installation.read(repo) !== null || ownedUnits(repo, readUnitFiles(findUnitFolder().folder)).length > 0;
}
