import { execFileSync, spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";

/** Installs pinned programs from conda-forge unless they are there. */
export function installFromConda(prefix, versions) {
  const records = join(prefix, "conda-meta");
  const present = fs.existsSync(records) ? fs.readdirSync(records) : [];
  const wanted = Object.entries(versions);
  if (wanted.every((each) => present.some((record) => record.startsWith(`${each.join("-")}-`)))) return;
  if (spawnSync("micromamba", ["--version"]).error) {
    const names = Object.keys(versions).join(" and ");
    throw new Error(`These tests take ${names} from conda-forge. Put micromamba on PATH, then try again.`);
  }
  fs.rmSync(prefix, { recursive: true, force: true });
  const options = ["--yes", "--quiet", "--prefix", prefix, "--channel", "conda-forge"];
  execFileSync("micromamba", ["create", ...options, ...wanted.map((each) => each.join("="))], { stdio: "inherit" });
}
