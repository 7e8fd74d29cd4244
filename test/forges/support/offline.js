// Usage: node test/forges/support/offline.js COMMAND [ARG...]
// Installs what this suite needs, then runs a command with loopback as its only network and none of the caller's secrets.
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import { installFromConda } from "../../clients/support/conda.js";
import { cacheFolder, clientsPath, installClients, installPackages } from "../../clients/support/install.js";
import { runOnLoopback } from "../../clients/support/loopback.js";

const folder = join(cacheFolder, "forges");
const daytona = join(folder, "daytona");
const doctor = join(folder, "react-doctor");
const conda = join(folder, "conda");

installClients();
installPackages(daytona, { "@daytona/sdk": "0.227.3" });
installPackages(doctor, { "react-doctor": "0.9.23" });
installFromConda(conda, { gitea: "1.25.5" });
process.exitCode = runOnLoopback(process.argv.slice(2), {
  DAYTONA_PROJECT: daytona,
  REACT_DOCTOR_PROJECT: doctor,
  CLIENTS_PATH: clientsPath,
  GITEA_PROGRAM: join(conda, "bin/gitea"),
  GITHUB_OPENAPI: installGithubDescription("24.0.0"),
});

/** The package unpacks to 416 MB, and this one file of it is 13 MB. */
function installGithubDescription(version) {
  const file = join(folder, `github-openapi-${version}.json`);
  if (fs.existsSync(file)) return file;
  const scratch = fs.mkdtempSync(join(folder, "openapi-"));
  try {
    const member = "package/generated/api.github.com.json";
    const options = { cwd: scratch, encoding: "utf8" };
    const archive = execFileSync("npm", ["pack", "--loglevel=error", `@octokit/openapi@${version}`], options).trim();
    execFileSync("tar", ["-xzf", archive, member], options);
    fs.renameSync(join(scratch, member), file);
    return file;
  } finally {
    fs.rmSync(scratch, { recursive: true });
  }
}
