import { join } from "node:path";
import { installFromConda } from "./conda.js";
import { cacheFolder, installPackages } from "./install.js";

const folder = join(cacheFolder, "adapters");
const conda = join(folder, "conda");

// OpenCode's native programs are named, since its main packages would bring every variant of them.
const OPENCODE = { 1: `opencode-linux-${process.arch}`, 2: `@opencode/cli-linux-${process.arch}` };
const PI = "@earendil-works/pi-coding-agent";
const FROM_NPM = { [OPENCODE[1]]: "1.19.5", [OPENCODE[2]]: "2.2.5", [PI]: "1.10.0" };
// Pi needs a newer Node than the product does.
const FROM_CONDA = { nvim: "0.12.2", nodejs: "22.22.3" };

/** Installs the pinned OpenCode, Pi and Neovim unless they are there, and gives the command that starts each. */
export function installAdapted() {
  installPackages(folder, FROM_NPM);
  installFromConda(conda, FROM_CONDA);
  const inPackage = (name, path) => join(folder, "node_modules", name, path);
  return {
    opencode1: [inPackage(OPENCODE[1], "bin/opencode")],
    opencode2: [inPackage(OPENCODE[2], "bin/opencode")],
    pi: [join(conda, "bin/node"), inPackage(PI, "dist/bundle/cli.js")],
    nvim: [join(conda, "bin/nvim")],
  };
}
