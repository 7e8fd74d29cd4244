import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { findChecks } from "../../../../../monitors/tests/checks/find.ts";
import { readConfig } from "../../../../../monitors/tests/config.ts";
import { scratchFolder } from "../../../../support/bot.ts";

/** A project of these files. Those in a `bin` folder are programs. */
export function projectOf(files: Record<string, string | object>) {
  const scratch = scratchFolder();
  const project = { root: join(scratch, "it's here"), stateDir: join(scratch, "state"), now: Date.now };
  for (const [file, content] of Object.entries(files)) {
    const path = join(project.root, file);
    fs.mkdirSync(dirname(path), { recursive: true });
    fs.writeFileSync(path, typeof content === "string" ? content : JSON.stringify(content), {
      mode: file.includes("bin/") ? 0o755 : 0o644,
    });
  }
  return { ...project, checks: () => findChecks(project, readConfig(project)) };
}
