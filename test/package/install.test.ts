import * as fs from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { cleanEnvironment, run, scratchFolder } from "../support/bot.ts";
import { systemdTest } from "../support/systemd.ts";
import { until } from "../support/until.ts";
import { copyOfSource, REGISTRY, succeed } from "./support.ts";

const MAX_BYTES = 40e6;

/** Each turns a source repository into what `npm install --global` is given. */
const ROUTES = {
  "a packed tarball": async (npm, source) => join(source, (await npm(source, "pack", "--silent")).trim()),
  "a git URL": async (_, source) => `git+file://${source}`,
};

for (const [route, prepare] of Object.entries(ROUTES)) {
  systemdTest(
    `installed from ${route}, and again over itself, the command runs a bot`,
    async ({ host, onFinished }) => {
      const prefix = join(host.home, "global prefix");
      const installed = join(prefix, "lib/node_modules/opsbot-core");
      const env = { ...cleanEnvironment(host.home), ...REGISTRY, npm_config_prefix: prefix };
      const npm = (cwd, ...args) => succeed(run("npm", [...args, "--prefer-offline"], { cwd, env }));
      const bots: Awaited<ReturnType<typeof newBot>>[] = [];

      for (const edition of ["first", "second"]) {
        const source = await copyOfSource(scratchFolder(onFinished), edition, env);
        await npm(host.home, "install", "--global", await prepare(npm, source));
        fs.rmSync(source, { recursive: true });

        expect(fs.realpathSync(installed)).toBe(installed);
        expect(fs.readFileSync(join(installed, "docs/edition"), "utf8")).toBe(edition);
        expect(await bytesIn(prefix)).toBeLessThan(MAX_BYTES);
        expectNotices(installed);

        bots.push(await newBot(host, prefix, edition));
        // The bot of the first install must work on after the second.
        for (const bot of bots) await expectWorking(host, bot);
      }
    },
    600_000,
  );
}

async function newBot(host, prefix, name) {
  const root = join(host.home, name);
  fs.mkdirSync(root);
  const options = { cwd: root, env: { PATH: `${prefix}/bin:${host.env.PATH}` } };
  const sh = (line) => succeed(host.run("sh", ["-ec", line], options));
  await sh("git init -q; git config user.name Test; git config user.email test@example.invalid");
  await sh(`opsbot-core init --name ${name} --yes`);
  await sh("git add -A; git commit -q --allow-empty -m Bot");
  // The example loop finds the library, though only the global folder has it.
  await sh("opsbot-core monitor add fix@1h; opsbot-core monitor remove fix");
  expect(await sh("FIX_REPO=a/b node loops/fix.mjs --help")).toContain("apply-comments");
  await sh("opsbot-core infra install");
  return { name, sh };
}

async function expectWorking(host, { name, sh }) {
  await sh("opsbot-core cycle begin || { [ $? = 10 ] && opsbot-core cycle end --records 1; }");
  expect(JSON.parse(await sh("opsbot-core log tail --n 1")).outcome).toMatch(/^(nothing-new|finished)$/);
  await sh("opsbot-core infra status");

  const watchdog = `opsbot-${name}-watchdog.service`;
  await sh(`systemctl --user start ${watchdog}`);
  await until("the watchdog's run is over", async () => (await host.property(watchdog, "ActiveState")) === "inactive");
  expect(await host.property(watchdog, "ExecMainStatus")).toBe("0");
}

function expectNotices(installed) {
  const notices = fs.readFileSync(join(installed, "dist/THIRD-PARTY-NOTICES.txt"), "utf8");
  for (const name of [
    "zod",
    "handlebars",
    "execa",
    "cross-spawn",
    "proper-lockfile",
    "chokidar",
    "jsonc-parser",
    "@octokit/core",
  ]) {
    expect(notices).toContain(`=\n${name} `);
  }
  expect(notices).toContain("Permission is hereby granted");
}

async function bytesIn(folder) {
  return Number.parseInt(await succeed(run("du", ["--summarize", "--block-size=1", folder], {})), 10);
}
