import { readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cleanEnvironment, packageRoot, run, scratchFolder } from "../support/bot.ts";
import { startFakeHerdr } from "../support/fake-herdr.js";
import { systemdTest } from "../support/systemd.ts";
import { until } from "../support/until.ts";

const MAIN = join(packageRoot, "demo/main.js");
const LIMIT = 280_000;

/** A host with no user manager, whose HOME and TMPDIR are one empty folder. */
function bareHost(onFinished) {
  const folder = scratchFolder(onFinished);
  return { folder, env: { ...cleanEnvironment(folder), TMPDIR: folder } };
}

function expectWholeStory({ code, stdout, stderr }, supervisor) {
  expect({ code, stderr }, stdout).toEqual({ code: 0, stderr: "" });
  expect(stdout).toContain(`Supervisor: ${supervisor}.`);
  expect(stdout).toContain("Agent: a stand-in.");
  expect(stdout.match(/^\d\. /gm)).toHaveLength(6);
  expect(stdout).toContain(supervisor === "no systemd" ? "a nudge revives it" : "asleep since");
  expect(stdout).toMatch(/pager +\[demo\]/);
  expect(stdout).toContain("Every step passed.");
}

async function expectNothingLeft(host, tmp) {
  expect(await host.systemctl("list-units", "--all", "--no-legend", "opsbot-*")).toBe("");
  expect(readdirSync(host.home, { recursive: true }).filter((path) => path !== "run")).toEqual([]);
  expect(readdirSync(tmp)).toEqual([]);
}

systemdTest(
  "the demo runs in the user's systemd, and keeps away from the agent and the repository of its caller",
  async ({ host, makeBot, onFinished }) => {
    const tmp = scratchFolder(onFinished);
    const mine = makeBot();
    const herdr = await startFakeHerdr(join(mine.scratch, "herdr.sock"));
    onFinished(() => herdr.close());
    const env = { TMPDIR: tmp, HERDR_SOCKET_PATH: herdr.socket, OPSBOT_ROOT: mine.root, GIT_DIR: mine.path(".git") };

    const demo = await host.run(process.execPath, [MAIN], { env, cwd: mine.root });
    expectWholeStory(demo, "your own systemd");
    expect(demo.stdout).toMatch(/stale +opsbot-demo-\w+-watchdog\.timer/);
    expect(herdr.requests).toEqual([]);
    expect([mine.git("rev-list", "--count", "HEAD"), mine.git("status", "--porcelain")]).toEqual(["1", ""]);
    await expectNothingLeft(host, tmp);
  },
  LIMIT,
);

// The demo cannot see this test's manager, which only shows that one can start here.
systemdTest(
  "without a user manager, the demo starts a private one",
  async ({ onFinished }) => {
    const { folder, env } = bareHost(onFinished);
    expectWholeStory(await run(process.execPath, [MAIN], { env }), "a private systemd");
    expect(readdirSync(folder)).toEqual([]);
  },
  LIMIT,
);

test.concurrent("without any systemd, the demo calls the entry points itself", { timeout: LIMIT }, async (context) => {
  const { folder, env } = bareHost(context.onTestFinished);
  // As in a container, root without this capability cannot start a private manager. Other users never can.
  const confined = process.getuid?.() === 0 ? ["setpriv", "--bounding-set=-sys_admin", "--inh-caps=-sys_admin"] : [];
  expectWholeStory(await run("env", [...confined, process.execPath, MAIN], { env }), "no systemd");
  expect(readdirSync(folder)).toEqual([]);
});

systemdTest("Ctrl-C leaves nothing behind", async ({ host, onFinished }) => {
  const tmp = scratchFolder(onFinished);
  const inOwnGroup = ["sh", "-c", 'echo $$ && exec "$@"', "sh", process.execPath, MAIN];
  const demo = host.run("setsid", inOwnGroup, { env: { TMPDIR: tmp } });
  let said = "";
  demo.child.stdout.on("data", (text) => {
    said += text;
  });
  await until("the agent runs", () => said.includes("cycle begin"));
  expect(await host.systemctl("list-timers", "opsbot-*")).toContain("watchdog.timer");

  await host.run("sh", ["-c", `kill -INT -${Number.parseInt(said, 10)}`]);
  expect(await demo).toMatchObject({ code: 130, stderr: "", stdout: expect.stringContaining("Interrupted") });
  await expectNothingLeft(host, tmp);
});

systemdTest("a step that fails ends the demo with exit 1, and leaves nothing behind", async ({ host, onFinished }) => {
  const [tmp, bin] = [scratchFolder(onFinished), scratchFolder(onFinished)];
  // The bot's heartbeat reads its chat with `cat`.
  symlinkSync("/bin/false", join(bin, "cat"));
  const env = { TMPDIR: tmp, PATH: `${bin}:${host.env.PATH}` };
  const { code, stdout } = await host.run(process.execPath, [MAIN], { env });
  expect(code, stdout).toBe(1);
  expect(stdout).toMatch(/FAILED +(cycle begin exited 20|The check could not read)/);
  await expectNothingLeft(host, tmp);
});
