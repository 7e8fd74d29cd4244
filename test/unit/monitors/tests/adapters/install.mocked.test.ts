import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { installAdapter, uninstallAdapter } from "../../../../../monitors/tests/adapters/install.ts";
import { cleanEnvironment, run, scratchFolder } from "../../../../support/bot.ts";

const installed = vi.hoisted(() => ({ launcher: "" }));
vi.mock("../../../../../src/system/package.ts", async (original) => ({
  ...(await original()),
  get launcher() {
    return installed.launcher;
  },
}));

let scratch;
let place;
beforeEach(() => {
  scratch = scratchFolder();
  place = { scope: "project", root: join(scratch, "project") };
  fs.mkdirSync(place.root);
  installed.launcher = join(scratch, "opsbot-core");
  for (const name of ["XDG_CONFIG_HOME", "PI_CODING_AGENT_DIR"]) vi.stubEnv(name, "");
  vi.stubEnv("HOME", scratch);
  onTestFinished(() => void vi.unstubAllEnvs());
});

describe.each([
  ["opencode", ".opencode/plugins", ".config/opencode/plugins", "XDG_CONFIG_HOME", "opencode/plugins"],
  ["pi", ".pi/extensions", ".pi/agent/extensions", "PI_CODING_AGENT_DIR", "extensions"],
])("%s", (client, inProject, inHome, variable, inMoved) => {
  const file = () => join(place.root, inProject, "opsbot-tests.js");

  test("is written once, follows a moved launcher, and is removed, but never in a dry run", () => {
    expect(installAdapter(client, place, true)[0]).toMatch(/^Would write/);
    expect(fs.readdirSync(place.root)).toEqual([]);
    installAdapter(client, place, false);
    fs.writeFileSync(file(), fs.readFileSync(file(), "utf8").replaceAll("\n", "\r\n"));
    expect(installAdapter(client, place, false)[0]).toMatch(/up to date/);
    installed.launcher = join(scratch, "moved");
    installAdapter(client, place, false);
    expect(uninstallAdapter(client, place, true)[0]).toMatch(/^Would remove/);
    expect(fs.readFileSync(file(), "utf8")).toContain(installed.launcher);
    uninstallAdapter(client, place, false);
    expect(fs.existsSync(dirname(file()))).toBe(false);
    expect(uninstallAdapter(client, place, false)[0]).toMatch(/^There is no/);
  });

  test.each([
    ["edited", (text) => text.replace("900_000", "1000")],
    ["added to", (text) => `${text}// Mine.\n`],
    ["the user's own", () => "export default {};\n"],
  ])("keeps a file that is %s", (_, change) => {
    installAdapter(client, place, false);
    const text = change(fs.readFileSync(file(), "utf8"));
    fs.writeFileSync(file(), text);
    expect(() => installAdapter(client, place, false)).toThrow(/was edited or is not ours/);
    expect(uninstallAdapter(client, place, false)[0]).toMatch(/^Kept/);
    expect(fs.readFileSync(file(), "utf8")).toBe(text);
  });

  test("goes in the client's own folder for every project", () => {
    installAdapter(client, { scope: "global" }, false);
    vi.stubEnv(variable, join(scratch, "moved"));
    installAdapter(client, { scope: "global" }, false);
    for (const folder of [inHome, join("moved", inMoved)]) {
      expect(fs.readdirSync(join(scratch, folder))).toEqual(["opsbot-tests.js"]);
    }
  });
});

describe("an installed adapter", () => {
  const DENIES = `echo '{"deny":"Red."}'`;

  test("finds a launcher with any characters in its path", async () => {
    writeLauncher(join(scratch, 'it\'s "$&" `$(x)` \\ \n export é/opsbot-core'), DENIES);
    installAdapter("pi", place, false);
    expect(await callTool(place.root)).toMatchObject({ answer: { block: true, reason: "Red." } });
  });

  test("finds a launcher inside the project from a folder of a clone", async () => {
    writeLauncher(join(place.root, "vendor/opsbot-core"), DENIES);
    installAdapter("pi", place, false);
    fs.renameSync(place.root, join(scratch, "clone"));
    expect(await callTool(join(scratch, "clone"), ".pi")).toMatchObject({ answer: { block: true } });
  });

  test.each([
    ["fails", "echo 'No Node.' >&2; exit 2", /^tests unavailable: No Node\.$/],
    ["prints no JSON", "echo Hello", /^tests unavailable: .*JSON/],
    ["is killed", "kill -KILL $$", /^tests unavailable/],
  ])("holds nothing when the command %s", async (_, script, status) => {
    writeLauncher(installed.launcher, script);
    installAdapter("pi", place, false);
    expect(await callTool(place.root)).toEqual({ status: expect.stringMatching(status) });
  });
});

function writeLauncher(path, script) {
  installed.launcher = path;
  fs.mkdirSync(dirname(path), { recursive: true });
  fs.writeFileSync(path, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
}

/** Loads the Pi extension, and reports a call whose input is more than a pipe holds. */
async function callTool(root, below = "") {
  const input = `${fs.readFileSync(join(root, ".pi/extensions/opsbot-tests.js"), "utf8").replace("export default", "const load =")}
    const on = {}, seen = {};
    load({ on: (name, handler) => { on[name] = handler; } });
    const ui = { setStatus: (_, status) => { seen.status = status; } };
    await on.session_start({}, { cwd: process.cwd(), ui, sessionManager: { getSessionId: () => "one" } });
    seen.answer = await on.tool_call({ toolName: "bash", input: { command: "x".repeat(1e6) } }, {});
    console.log(JSON.stringify(seen));`;
  const options = { cwd: join(root, below), env: cleanEnvironment(scratch), input };
  return JSON.parse((await run(process.execPath, ["--input-type=module"], options)).stdout);
}
