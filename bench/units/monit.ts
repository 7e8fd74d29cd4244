import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cpuOf, MANAGER, systemctl } from "./host.ts";

export function findMonit(): string | undefined {
  const onPath = (process.env.PATH ?? "").split(":").map((folder) => join(folder, "monit"));
  return [process.env.MONIT ?? "", ...onPath].find(existsSync);
}

/** Runs monit as a unit that polls every second, with these checks, no HTTP interface and no mail. */
export function startMonit(folder: string, checks: string[]) {
  const program = findMonit();
  if (!program) return undefined;
  const control = join(folder, "monitrc");
  const files = ["pidfile", "idfile", "statefile"].map((file) => `set ${file} ${join(folder, `monit.${file}`)}`);
  writeFileSync(control, ["set daemon 1", ...files, ...checks, ""].join("\n"), { mode: 0o600 });
  execFileSync("systemd-run", ["--user", "--quiet", "--collect", "--unit=monit", program, "-I", "-c", control]);
  return {
    cpu: () => cpuOf(`${MANAGER}/app.slice/monit.service`),
    mebibytes() {
      const pid = systemctl("show", "--value", "--property=MainPID", "monit");
      return Number(/^VmRSS:\s*(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]) / 1024;
    },
    stop: () => systemctl("stop", "monit"),
  };
}
