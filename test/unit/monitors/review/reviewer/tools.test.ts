import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { redactorFor } from "../../../../../monitors/review/redact.ts";
import { useTool } from "../../../../../monitors/review/reviewer/tools.ts";
import { makeBot, scratchFolder } from "../../../../support/bot.ts";

const toolsAt = (root, env = {}) => {
  for (const name of ["HOME", "XDG_CONFIG_HOME"]) vi.stubEnv(name, root);
  onTestFinished(() => void vi.unstubAllEnvs());
  const project = { root, redact: redactorFor(root, undefined, env) };
  return (name, input = {}) => useTool(name, input, project);
};
const commit = (bot, subject) => [bot.git("add", "-Af"), bot.git("commit", "-qm", subject)];

test("the tools read files and history", () => {
  const bot = makeBot();
  bot.write("notes/ü [1].md", "\uFEFFone\r\nTwo (Ü)\r\n");
  commit(bot, "Add notes");
  bot.write("notes/ü [1].md", "\uFEFFone\r\nTwo (Ü)\r\n-three\r\n");
  const use = toolsAt(bot.root);
  expect(use("read", { path: "notes/ü [1].md", from_line: 2 })).toEqual({
    text: "2: Two (Ü)\n3: -three",
    failed: false,
  });
  expect(use("grep", { text: "two (ü" }).text).toBe("notes/ü [1].md:2: Two (Ü)");
  expect(use("grep", { text: "-three", path: "notes" }).text).toBe("notes/ü [1].md:3: -three");
  expect(use("list").text).toContain("notes/");
  expect(use("git_diff", { path: "notes/ü [1].md" }).text).toContain("+-three");
  expect(use("git_diff", { from: "HEAD~1", to: "HEAD" }).text).toContain("+Two");
  expect(use("git_log").text).toMatch(/Add notes\s+A\tnotes\/ü/);
});

test("nothing is shown from outside the project, or from a secret file, now or in history", () => {
  const bot = makeBot();
  for (const name of ["above.txt", "app/.env", "app/keys/id_rsa", "app/old.pem"]) bot.write(name, `withheld ${name}\n`);
  commit(bot, "Add all");
  const blob = bot.git("rev-parse", "HEAD:app/.env");
  bot.git("mv", "app/old.pem", "app/moved.txt");
  commit(bot, "Move");
  bot.git("rm", "-q", "app/moved.txt", "app/keys/id_rsa");
  bot.write("app/.env", "withheld again\n");
  const links = { "to-secret": ".env", "to-above": "../above.txt", up: ".." };
  for (const [name, target] of Object.entries(links)) fs.symlinkSync(target, bot.path(`app/${name}`));
  execFileSync("mkfifo", [bot.path("app/pipe")]);
  const use = toolsAt(bot.path("app"));

  const paths = [".env", "../above.txt", bot.path("above.txt"), "to-secret", "to-above", "up/above.txt", "pipe"];
  const refs = [`--output=${bot.path("written")}`, "-p", "HEAD:app/.env", blob, "HEAD~2..HEAD", ""];
  const refused = [
    ...paths.map((path) => use("read", { path })),
    ...["..", "up"].flatMap((path) => [use("list", { path }), use("grep", { text: "with", path })]),
    ...refs.flatMap((ref) => [use("git_diff", { from: ref }), use("git_diff", { to: ref }), use("git_log", { ref })]),
    use("git_diff", { path: ".env" }),
    use("git_log", { path: ".." }),
    toolsAt(bot.root)("read", { path: ".git/HEAD" }),
    use("read", { path: 5 }),
    use("write", { path: "a" }),
  ];
  expect(refused.filter(({ failed }) => !failed)).toEqual([]);
  const answered = [
    use("grep", { text: "withheld" }),
    use("git_diff", { from: "HEAD~2" }),
    use("git_diff", { from: "HEAD~2", to: "HEAD~1" }),
    use("git_diff", { from: "HEAD~1", to: "HEAD", path: "moved.txt" }),
    use("git_diff", { path: ":/above.txt" }),
    use("git_log"),
  ];
  expect(answered.filter(({ failed }) => failed)).toEqual([]);
  expect(JSON.stringify([refused, answered])).not.toContain("withheld");
  expect(use("list").text).not.toContain(".env");
  expect(bot.exists("written")).toBe(false);
});

test("output is redacted before it is searched or cut, also outside git", () => {
  const root = scratchFolder();
  const key = `-----BEGIN ${"PRIVATE"} KEY-----\n${"QUJD".repeat(16)}\n-----END PRIVATE KEY-----\n`;
  fs.writeFileSync(join(root, "notes.txt"), `${key}use plum-and-pear\n`);
  fs.writeFileSync(join(root, "long.txt"), `${"x ".repeat(7995)}plum-and-pear${" y".repeat(9000)}`);
  const use = toolsAt(root, { SHOP_TOKEN: "plum-and-pear" });
  expect(use("read", { path: "notes.txt", from_line: 2 }).text).not.toMatch(/QUJD|plum/);
  expect(use("grep", { text: "use " }).text).toMatch(/^notes.txt:\d: use /);
  for (const text of ["plum-a", "QUJD"]) expect(use("grep", { text }).text).toBe("Nothing.");
  const { text } = use("read", { path: "long.txt" });
  expect(text).not.toContain("plum");
  expect(text.slice(16_000)).toMatch(/^\n\[Cut: \d+ more characters/);
});
