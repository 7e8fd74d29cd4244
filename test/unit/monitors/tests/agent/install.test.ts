import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { addToBot, installReply, removeFromBot } from "../../../../../monitors/tests/agent/install.ts";
import { installHooks } from "../../../../../src/agent/hook-files/install.ts";
import { recordsStop } from "../../../../../src/agent/hooks/run.ts";
import { scratchFolder } from "../../../../support/bot.ts";

const SETTINGS = "project/.claude/settings.json";

function place() {
  const home = scratchFolder();
  const root = join(home, "project");
  mkdirSync(root);
  for (const name of ["CLAUDE_CONFIG_DIR", "CODEX_HOME", "XDG_CONFIG_HOME"]) vi.stubEnv(name, undefined);
  vi.stubEnv("HOME", home);
  onTestFinished(() => void vi.unstubAllEnvs());
  const set = async (wanted, flags = {}) =>
    (await installReply({ flags: { dir: root, ...flags }, folder: root, now: Date.now }, wanted)).text;
  const write = (name, text) => {
    mkdirSync(dirname(join(home, name)), { recursive: true });
    writeFileSync(join(home, name), text);
  };
  return { root, set, write, read: (name) => readFileSync(join(home, name), "utf8") };
}

test("installing twice changes nothing more, and uninstalling restores the file", async () => {
  const { set, write, read } = place();
  const before = '\uFEFF{\r\n\t"model": "x"\r\n}\r\n';
  write(SETTINGS, before);
  expect(await set(true)).toMatch(/joined the hooks.*\nset the status line/);
  expect(read(SETTINGS)).toContain("asyncRewake");
  expect(await set(true)).toMatch(/^already in the hooks[^\n]*$/);
  await set(false);
  expect(read(SETTINGS)).toBe(before);
});

test.each(["claude", "codex", "opencode", "pi"])("a dry run for %s writes nothing", async (client) => {
  const { root, set } = place();
  expect(await set(true, { client, "dry-run": true })).toContain("Dry run");
  expect(readdirSync(root)).toEqual([]);
  await set(true, { client });
  expect(readdirSync(root)).toEqual([`.${client}`]);
});

test.each([SETTINGS, "project/.claude/settings.local.json", ".claude/settings.json"])(
  "a status line in %s is neither hidden nor removed",
  async (file) => {
    const { set, write, read } = place();
    await set(true);
    const statusLine = { type: "command", command: "date; opsbot-core tests status" };
    write(file, JSON.stringify({ statusLine }));
    expect(await set(true)).toContain("kept your own status line");
    expect(JSON.parse(read(SETTINGS)).statusLine).toEqual(file === SETTINGS ? statusLine : undefined);
    await set(false);
    expect(JSON.parse(read(file))).toEqual({ statusLine });
  },
);

test("in a bot the monitor shares the loop's entries, has none that wakes, and leaves them as they were", () => {
  const { root, read } = place();
  installHooks({ client: "claude", scope: "project", root });
  const before = read(SETTINGS);
  addToBot({ root });
  expect(JSON.parse(read(SETTINGS)).hooks.Stop).toMatchObject([
    { hooks: [{ command: expect.stringContaining("--with=loop,tests") }] },
  ]);
  removeFromBot({ root });
  expect(read(SETTINGS)).toBe(before);
});

test("with the loop in another scope, the entry that may hold a stop is the one that records it", () => {
  const { root } = place();
  const [global, project] = ["global", "project"].map((scope) => ({ client: "claude", scope, root }));
  expect(recordsStop(["tests"], global)).toBe(false);
  installHooks(global);
  expect(recordsStop(["loop"], project)).toBe(true);
  addToBot({ root });
  expect(recordsStop(["loop"], project)).toBe(false);
  expect(recordsStop(["tests"], global)).toBe(true);
});
