import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import {
  configHome,
  Fault,
  installForwarder,
  lastingLauncher,
  launcherInProject,
  type Place,
  packageRoot,
  pathFrom,
  removeSealed,
  type SealedFile,
  sealState,
  writeSealed,
} from "../../../src/monitor-api.ts";

type AdapterClient = keyof typeof ADAPTERS;

const ADAPTERS = {
  opencode: {
    title: "OpenCode plugin",
    projectFolder: ".opencode",
    globalFolder: () => join(configHome(), "opencode"),
    file: "plugins/opsbot-tests.js",
    advice: "Restart OpenCode to load it.",
  },
  pi: {
    title: "Pi extension",
    projectFolder: ".pi",
    globalFolder: () => pathFrom(process.cwd(), process.env.PI_CODING_AGENT_DIR || join(homedir(), ".pi/agent")),
    file: "extensions/opsbot-tests.js",
    advice: "Restart Pi, or run /reload in it. Pi loads a project's extensions once you trust the project.",
  },
};

/** Gives the lines to show. */
export function installAdapter(client: AdapterClient, place: Place, dryRun: boolean): string[] {
  const { title, advice } = ADAPTERS[client];
  const file = adapterFile(client, place);
  const state = sealState(file);
  if (state === "current") return [`The ${title} ${file.path} is up to date.`];
  if (state === "edited") {
    throw new Fault(
      "refused",
      `${file.path} was edited or is not ours. It is untouched. Move it away, then try again.`,
    );
  }
  if (dryRun) return [`Would write the ${title} ${file.path}.`];
  installForwarder();
  writeSealed(file, state);
  return [`Wrote the ${title} ${file.path}.`, advice];
}

export function uninstallAdapter(client: AdapterClient, place: Place, dryRun: boolean): string[] {
  const { title } = ADAPTERS[client];
  const file = adapterFile(client, place);
  const state = sealState(file);
  if (state === "missing") return [`There is no ${title} at ${file.path}.`];
  if (state === "edited") return [`Kept ${file.path}, which was edited or is not ours. Delete it to switch it off.`];
  if (!dryRun) removeSealed(file.path, state);
  return [`${dryRun ? "Would remove" : "Removed"} the ${title} ${file.path}.`];
}

function adapterFile(client: AdapterClient, place: Place): SealedFile {
  const adapter = ADAPTERS[client];
  const program = JSON.stringify(launcherInProject(place) ?? lastingLauncher());
  // Both clients load every file in the folder as a plugin, so the part that they share is written into each.
  const shared = template("event.js")
    .replace(/^export /gm, "")
    .replace('"{{launcher}}"', () => program);
  return {
    path: join(
      place.scope === "global" ? adapter.globalFolder() : join(place.root, adapter.projectFolder),
      adapter.file,
    ),
    body: template(`${client}.js`).replace(/^import .* from "\.\/event\.js";\n/m, () => shared),
    seal: (sum) => `// opsbot-core ${sum}: "tests install" updates this file until you edit it.`,
  };
}

function template(name: string): string {
  return readFileSync(join(packageRoot, "templates/tests", name), "utf8");
}
