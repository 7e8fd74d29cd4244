import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";

export const PINNED = { "@anthropic-ai/claude-code": "2.1.358", "@openai/codex": "0.177.3" };

export const cacheFolder = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "opsbot-core-tests");
const folder = join(cacheFolder, "clients");

/** Holds `claude` and `codex`, once they are installed. */
export const clientsPath = join(folder, "bin");

/** Installs the pinned clients (710 MB) unless they are there. Only this step needs the network. */
export function installClients() {
  installPackages(folder, PINNED);
  // Claude Code's install script would only put this native program in place.
  link("claude", `@anthropic-ai/claude-code-linux-${process.arch}/claude`);
  link("codex", "@openai/codex/bin/codex.js");
}

export function installPackages(prefix, versions) {
  const wanted = Object.entries(versions);
  if (!wanted.every(([name, version]) => installedVersion(prefix, name) === version)) {
    const options = ["--prefix", prefix, "--ignore-scripts", "--no-audit", "--no-fund", "--save-exact"];
    fs.mkdirSync(prefix, { recursive: true });
    execFileSync("npm", ["install", ...options, ...wanted.map((each) => each.join("@"))], { stdio: "inherit" });
  }
}

function installedVersion(prefix, name) {
  const manifest = join(prefix, "node_modules", name, "package.json");
  return fs.existsSync(manifest) && JSON.parse(fs.readFileSync(manifest, "utf8")).version;
}

function link(name, target) {
  fs.mkdirSync(clientsPath, { recursive: true });
  fs.rmSync(join(clientsPath, name), { force: true });
  fs.symlinkSync(join("../node_modules", target), join(clientsPath, name));
}
