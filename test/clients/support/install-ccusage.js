import { join } from "node:path";
import { cacheFolder, installPackages } from "./install.js";

const folder = join(cacheFolder, "ccusage");

/** An independent count of the tokens in both clients' transcripts. */
export const ccusagePath = join(folder, "node_modules/ccusage/src/cli.js");

export function installCcusage() {
  installPackages(folder, { ccusage: "20.0.24" });
}
