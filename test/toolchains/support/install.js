import { execFile, spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";

const PACKAGES = ["jest@30.5.2", "mocha@12.0.3", "ava@6.4.1", "tape@5.11.0", "pnpm@10.34.10"];
const PROGRAMS = ["go-nocgo=1.26.3", "pytest=9.1.1", "bun=1.3.11", "deno=2.8.0"];
const ZIG = "zig=0.15.2";
const RUST = "rust=1.96.0";

export const folder = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "opsbot-core-tests/toolchains");

/** Zig's download and first build take as long as all the rest, so it is asked for by name. */
export const withZig = Boolean(process.env.WITH_ZIG);

const toolchainsPath = ["conda/bin", "zig/bin", "rust/bin", "npm/node_modules/.bin"].map((bin) => join(folder, bin));

/** A clean environment that has the toolchains. */
export const toolchainsEnvironment = () => ({
  PATH: [...toolchainsPath, process.env.PATH].join(delimiter),
  RUSTUP_HOME: process.env.RUSTUP_HOME ?? join(homedir(), ".rustup"),
  // It lasts, so that Go and Zig build their standard libraries once.
  HOME: join(folder, "home"),
  DENO_NO_UPDATE_CHECK: "1",
  GOTOOLCHAIN: "local",
});

/** Installs the pinned toolchains unless they are there. Only this step needs the network. */
export default async function installToolchains() {
  await Promise.all([once("npm", PACKAGES, npm), installPrograms()]);
}

async function installPrograms() {
  await once("conda", PROGRAMS, conda);
  if (withZig) await once("zig", [ZIG], conda);
  if (!answers("cargo")) await once("rust", [RUST], conda);
}

async function once(name, packages, command) {
  const prefix = join(folder, name);
  const done = join(prefix, "installed.txt");
  if (fs.existsSync(done) && fs.readFileSync(done, "utf8") === packages.join(" ")) return;
  const [program, ...args] = command(prefix);
  fs.rmSync(prefix, { recursive: true, force: true });
  console.log(`Installing ${packages.join(", ")}`);
  await promisify(execFile)(program, [...args, ...packages]);
  fs.writeFileSync(done, packages.join(" "));
}

function npm(prefix) {
  return ["npm", "install", "--prefix", prefix, "--ignore-scripts", "--no-audit", "--no-fund"];
}

function conda(prefix) {
  if (!answers("micromamba"))
    throw new Error("The toolchains come from conda-forge. Install micromamba, and put it on PATH.");
  return ["micromamba", "create", "--yes", "--quiet", "--prefix", prefix, "--channel", "conda-forge"];
}

function answers(program) {
  return spawnSync(program, ["--version"]).status === 0;
}
