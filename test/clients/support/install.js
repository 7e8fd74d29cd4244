import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";

export const PINNED = { "@anthropic-ai/claude-code": "2.1.358", "@openai/codex": "0.177.3" };

const folder = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "opsbot-core-tests/clients");

/** Holds `claude` and `codex`, once they are installed. */
export const clientsPath = join(folder, "bin");

/** Installs the pinned clients (710 MB) unless they are there. Only this step needs the network. */
export function installClients() {
  const wanted = Object.entries(PINNED);
  if (!wanted.every(([name, version]) => installedVersion(name) === version)) {
    const options = ["--prefix", folder, "--ignore-scripts", "--no-audit", "--no-fund", "--save-exact"];
    fs.mkdirSync(folder, { recursive: true });
    execFileSync("npm", ["install", ...options, ...wanted.map((each) => each.join("@"))], { stdio: "inherit" });
  }
  // Claude Code's install script would only put this native program in place.
  link("claude", `@anthropic-ai/claude-code-linux-${process.arch}/claude`);
  link("codex", "@openai/codex/bin/codex.js");
}

function installedVersion(name) {
  const manifest = join(folder, "node_modules", name, "package.json");
  return fs.existsSync(manifest) && JSON.parse(fs.readFileSync(manifest, "utf8")).version;
}

function link(name, target) {
  fs.mkdirSync(clientsPath, { recursive: true });
  fs.rmSync(join(clientsPath, name), { force: true });
  fs.symlinkSync(join("../node_modules", target), join(clientsPath, name));
}
