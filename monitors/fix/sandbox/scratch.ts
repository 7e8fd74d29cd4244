import { lstatSync, mkdtempSync, realpathSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { listFolder, MINUTE, ownIdentity, processState, readText, runChild } from "../../../src/monitor-api.ts";

const PREFIX = "control-loop-";

/** A private folder for one workspace. Those of runs that were killed are removed first. */
export async function makeScratch(): Promise<string> {
  const parent = realpathSync(tmpdir());
  const earlier = listFolder(parent).filter((name) => name.startsWith(PREFIX));
  await Promise.allSettled(earlier.map((name) => removeIfAbandoned(join(parent, name))));
  const folder = mkdtempSync(join(parent, PREFIX));
  writeFileSync(join(folder, "owner"), ownIdentity());
  return folder;
}

export async function removeScratch(folder: string): Promise<void> {
  const attempt = () => rm(folder, { recursive: true, force: true, maxRetries: 3 });
  await attempt().catch(async () => {
    // Some tools, such as Go, make their caches read-only.
    await runChild("chmod", ["-R", "u+rwX", folder], { cwd: "/", env: process.env, timeout: MINUTE });
    await attempt();
  });
}

async function removeIfAbandoned(folder: string): Promise<void> {
  const owner = lstatSync(folder).uid === process.getuid?.() && readText(join(folder, "owner"));
  if (owner && processState(owner) === "gone") await removeScratch(folder);
}
