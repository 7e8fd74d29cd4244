// The two reference pages are written from the code. After a change, `npm run docs` writes them again.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { OPTIONS } from "../../../monitors/options.ts";
import { synopsis } from "../../../src/cli/help.ts";
import { settingsJsonSchema } from "../../../src/settings/json-schema.ts";
import { packageRoot } from "../../support/bot.ts";
import { GROUPS } from "../../support/commands.ts";

const page = (name) => join(packageRoot, "docs", name);
const cell = (text) => text.replaceAll("|", "\\|");

test("docs/reference/settings.md lists every key, each with a meaning", async () => {
  const keys = leaves(await settingsJsonSchema(OPTIONS), "");
  expect(keys.filter(({ description }) => !description).map(({ path }) => path)).toEqual([]);
  const rows = keys.map(
    ({ path, fallback, description }) => `| \`${path}\` | ${cell(fallback)} | ${cell(description)} |`,
  );
  await expect(`# Settings

\`opsbot.json\` is read as committed at HEAD, so an edit takes effect when you commit it. \`opsbot-core settings validate\`
lists every fault in the working copy. A key that starts with \`//\` is a comment. Minutes may be fractional, so an outage
can be rehearsed in seconds. Secrets go in [their own file](../extending/scripts.md#secrets).

| Key | Default | Meaning |
| --- | --- | --- |
${rows.join("\n")}
`).toMatchFileSnapshot(page("reference/settings.md"));
});

test("docs/reference/commands.md lists every command", async () => {
  const sections = GROUPS.map(
    ({ title, commands }) =>
      `## ${title}\n\n${commands
        .filter((row) => !row.internal)
        .map(entry)
        .join("\n")}`,
  );
  await expect(`# Commands

Every command takes \`-C DIR\` (else \`$OPSBOT_ROOT\`, else the checkout around the working folder), \`--json\` and \`--help\`.
Results go to stdout and errors to stderr. Exit 2 is bad usage, or being unable to run or to tell.
An unexpected error also prints the path concerned and its stack.

${sections.join("\n")}`).toMatchFileSnapshot(page("reference/commands.md"));
});

test("the index links every page, and every link in the manual leads somewhere", () => {
  const pages = readdirSync(page(""), { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(".md"));
  const index = readFileSync(page("README.md"), "utf8");
  expect(pages.filter((name) => name !== "README.md" && !index.includes(`](${name})`))).toEqual([]);
  const links = [...pages, "../README.md"].flatMap((from) =>
    [...readFileSync(page(from), "utf8").matchAll(/\]\(([\w./-]*)(?:#([\w-]+))?\)/g)].map(([link, path, anchor]) => ({
      link: `${from}: ${link}`,
      name: path ? join(dirname(from), path) : from,
      anchor,
    })),
  );
  const headings = (name) =>
    [...readFileSync(page(name), "utf8").matchAll(/^#+ (.*)/gm)].map(([, text]) =>
      text
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const broken = links.filter(
    ({ name, anchor }) => !existsSync(page(name)) || (anchor && !headings(name).includes(anchor)),
  );
  expect(broken.map(({ link }) => link)).toEqual([]);
});

test("every source file that the manual names is there", () => {
  const pages = readdirSync(page(""), { recursive: true, encoding: "utf8" }).filter((name) =>
    /^(int|ext).*md$/.test(name),
  );
  const named = pages.flatMap(
    (name) => readFileSync(page(name), "utf8").match(/(?<=`)(src|units)\/[a-z./-]*(?=`)/g) ?? [],
  );
  expect(named.length).toBeGreaterThan(50);
  expect(named.filter((path) => !existsSync(join(packageRoot, path)))).toEqual([]);
});

function leaves(node, prefix) {
  return Object.entries(node.properties).flatMap(([key, child]) => {
    const path = `${prefix}${key}`;
    if (/^monitors\.\w+\.timeout_seconds$/.test(path)) return [];
    const unset = node.required?.includes(key) ? "required" : "none";
    const choices = child.enum ? ` One of ${child.enum.map((each) => `\`${each}\``).join(", ")}.` : "";
    const fallback = child.default === undefined ? unset : `\`${JSON.stringify(child.default)}\``;
    const own = { path, fallback, description: child.description && child.description + choices };
    return child.properties ? [...(child.description ? [own] : []), ...leaves(child, `${path}.`)] : [own];
  });
}

function entry(command) {
  const flags = Object.entries(command.flags ?? {}).map(([name, { help }]) => `- \`--${name}\`: ${help}\n`);
  const exits = command.exits ? `- Exit: ${command.exits}\n` : "";
  return `### \`${synopsis(command)}\`\n\n${command.summary}.\n${flags.length > 0 || exits ? "\n" : ""}${flags.join("")}${exits}`;
}
