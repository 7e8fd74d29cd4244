import { readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";

/** The licence of every library that has code in the bundle. A library without one fails the build. */
export function licenceNotices(root, { outputs }) {
  const folders = Object.values(outputs)
    .flatMap(({ inputs }) => Object.keys(inputs))
    .flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []);
  const notices = [...new Set(folders)].map((folder) => noticeOf(resolve(root, folder)));
  const opening = "The files in lib/ and control-loop/ hold code from these libraries, under these terms.";
  return `${[opening, ...[...new Set(notices)].sort((a, b) => a.localeCompare(b))].join(`\n\n${"=".repeat(80)}\n`)}\n`;
}

function noticeOf(folder) {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|copying|notice)/i.test(file));
  if (files.length === 0) throw new Error(`${name} is bundled, but ${folder} has no licence file to ship with it.`);
  const texts = files.map((file) => readFileSync(join(folder, file), "utf8").trim());
  return [`${name} ${version} (${license})`, ...texts].join("\n\n");
}
