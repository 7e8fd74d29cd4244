import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { launcher, makeBot, run, scratchFolder } from "../../support/bot.ts";

function write(path, text) {
  fs.mkdirSync(dirname(path), { recursive: true });
  fs.writeFileSync(path, text, { mode: 0o755 });
  return path;
}

/** A stand-in for Node, which gives a version or says where it is. */
const fakeNode = (path, version) => write(path, `#!/bin/sh\n[ "$1" = --version ] && echo v${version} || echo "$0"\n`);

/** A PATH with git and no Node. */
function bareHome() {
  const HOME = scratchFolder();
  write(join(HOME, "bin/git"), "");
  return { HOME, PATH: join(HOME, "bin") };
}

test("it prefers the recorded Node, then the first on PATH that is recent enough", async () => {
  const { HOME, PATH } = bareHome();
  const [recorded, old, recent] = ["22.3.0", "20.18.3", "20.19.0"].map((v) => fakeNode(join(HOME, v, "node"), v));
  const env = { HOME, PATH: [PATH, dirname(old), dirname(recent)].join(":"), OPSBOT_NODE: recorded };

  expect((await run(launcher, [], { env })).stdout).toBe(`${recorded}\n`);
  fs.rmSync(recorded);
  expect((await run(launcher, [], { env })).stdout).toBe(`${recent}\n`);
});

test("it passes over each Node that lacks process.getBuiltinModule", async () => {
  const { HOME, PATH } = bareHome();
  const nodes = ["21.7.3", "22.0.0", "22.2.0", "22.20.0"].map((v) => fakeNode(join(HOME, v, "node"), v));
  const env = { HOME, PATH: [PATH, ...nodes.map((node) => dirname(node))].join(":") };
  expect((await run(launcher, [], { env })).stdout).toBe(`${nodes.at(-1)}\n`);
});

test.each([
  ".nvm/versions/node/v22.3.0/bin",
  ".local/share/fnm/node-versions/v22.3.0/installation/bin",
  ".asdf/installs/nodejs/22.3.0/bin",
  ".volta/tools/image/node/22.3.0/bin",
  ".local/share/mise/installs/node/22.3.0/bin",
])("it finds a Node in %s", async (folder) => {
  const env = bareHome();
  fakeNode(join(env.HOME, ".nvm/versions/node/v18.20.0/bin/node"), "18.20.0");
  const node = fakeNode(join(env.HOME, folder, "node"), "22.3.0");
  expect((await run(launcher, [], { env })).stdout).toBe(`${node}\n`);
});

test("it works through a link to itself or to its folder, and by a relative path", async () => {
  const { scratch, env } = makeBot();
  fs.symlinkSync(launcher, join(scratch, "link"));
  fs.symlinkSync(dirname(launcher), join(scratch, "scripts"));
  const results = await Promise.all([
    run("./link", ["--version"], { env, cwd: scratch }),
    run("scripts/opsbot-core", ["--version"], { env, cwd: scratch }),
    run("sh", ["opsbot-core", "--version"], { env, cwd: dirname(launcher) }),
  ]);
  expect(results).toMatchObject(Array(3).fill({ code: 0, stderr: "" }));
});

test("without a build it exits 2 and says what to run", async () => {
  const env = bareHome();
  const copy = write(join(env.HOME, "package/scripts/opsbot-core"), fs.readFileSync(launcher));
  expect(await run("/bin/sh", [copy], { env })).toMatchObject({ code: 2, stderr: expect.stringContaining("npm ci") });
});

test("monitor exec becomes the script, with secrets as plain text, and never prints them", async () => {
  const bot = makeBot();
  write(join(bot.env.HOME, ".config/opsbot/ops.env"), 'TOKEN="it\'s $(id) `id`"\n');
  bot.script("monitor.d/show@1m", 'echo "$$|$PWD|$OPSBOT_HOOK|$TOKEN"; exit 7');

  const running = bot.cli(["-C", bot.root, "monitor", "exec", "show@1m"], { cwd: "/" });
  const stdout = `${running.child.pid}|${bot.root}|monitor|it's $(id) \`id\`\n`;
  expect(await running).toMatchObject({ code: 7, stdout });
  expect(await bot.cli("monitor exec -C . show@1m")).toMatchObject({ code: 2, stdout: "" });
  expect(await bot.cli("monitor exec show")).toMatchObject({ code: 2, stderr: expect.stringContaining('"show@1m"?') });
});
