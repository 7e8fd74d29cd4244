import * as fs from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { expect } from "vitest";
import { systemdTest } from "../support/systemd.ts";
import { addTmuxAgent } from "../support/tmux.ts";
import { until } from "../support/until.ts";

const checksOf = async (bot, command) => JSON.parse((await bot.cli([command, "--json"])).stdout).checks;
/** Linger belongs to the machine that runs the tests. */
const troubles = async (bot) =>
  (await checksOf(bot, "doctor")).filter(({ name, verdict }) => verdict !== "yes" && name !== "linger");

systemdTest("the commands that init prints lead to a passed drill and a prompted agent", async (tools) => {
  const { host, makeBot, onFinished } = tools;
  const bot = makeBot({ runtime: { adapter: "tmux" } }, { folder: "100% $ops" });
  const agent = addTmuxAgent(bot, { host, onFinished });
  bot.git("rm", "-q", "opsbot.json");
  bot.git("commit", "-qm", "Not a bot");
  const received = [];
  const server = createServer((request, response) => {
    void json(request).then((body) => {
      received.push(body);
      response.end();
    });
  });
  await new Promise<void>((listening) => server.listen(0, "127.0.0.1", listening));
  onFinished(() => server.close());
  bot.write("../editor", `#!/bin/sh\necho WEBHOOK_URL=http://127.0.0.1:${server.address().port}/ >>"$1"\n`, 0o755);

  const { next } = JSON.parse((await bot.cli("init --name ops --channel webhook --json")).stdout);
  expect(next).toHaveLength(5);
  for (const { command } of next) {
    const result = await host.run("sh", ["-c", command], { env: { ...bot.env, EDITOR: bot.path("../editor") } });
    expect(result, command).toMatchObject({ code: 0 });
  }
  expect(received).toMatchObject([{ event: "test", text: expect.stringMatching(/^\[ops\].*TEST/) }]);
  await until("the agent is prompted", () => agent.prompts()[0]?.startsWith("/loop "));
  expect(await troubles(bot)).toEqual([]);
  expect(bot.exists("logs/outages.jsonl")).toBe(false);
});

systemdTest("a drill has the unit's environment and not the shell's, and reports each script", async (tools) => {
  const { host, makeBot } = tools;
  const bot = makeBot({ runtime: { adapter: "tmux" } });
  expect(await bot.cli("drill")).toMatchObject({ code: 1, stderr: expect.stringContaining("infra install") });
  bot.script("escalate.d/env", 'printf "%s|" "$ODD" "$FILED" "$SHELL_ONLY" "$(umask)" >../seen');
  bot.script("escalate.d/picky", '[ -e ../mended ] || { echo "bad token" >&2; exit 78; }');
  await bot.cli("infra install");
  await bot.cli("escalate hello");
  const dropIns = join(host.unitFolder, "opsbot-ops-watchdog.service.d");
  fs.mkdirSync(dropIns);
  fs.writeFileSync(join(host.home, "more.env"), "FILED=yes\n");
  const lines = [
    String.raw`Environment="ODD=a \"b\" $c\\ é\n%%"`,
    "EnvironmentFile=%h/more.env",
    "EnvironmentFile=-/none",
  ];
  fs.writeFileSync(join(dropIns, "a.conf"), ["[Service]", ...lines, "UMask=0027\n"].join("\n"));
  await host.systemctl("daemon-reload");

  const failed = await bot.cli("drill", { env: { SHELL_ONLY: "1" } });
  expect(failed.code).toBe(1);
  expect(failed.stdout).toMatch(/yes +channel +env took.*\nno +channel +picky failed: bad token/);
  expect(bot.read("../seen")).toBe('a "b" $c\\ é\n%|yes||0027|');
  const refusals = () => JSON.parse(bot.read(".git/opsbot/alerts.json")).refusals;
  expect(refusals()).toMatchObject([{ script: "picky" }]);
  expect(await troubles(bot)).toContainEqual(
    expect.objectContaining({ detail: expect.stringMatching(/picky refused/) }),
  );

  bot.write("../mended", "");
  const passed = await bot.cli("drill");
  expect(passed).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/not started.*\n +fix: .* start\nThe drill passed/),
  });
  expect(refusals()).toEqual([]);

  bot.configure({ runtime: { adapter: "herdr" } });
  expect(await bot.cli("drill")).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/no +runtime +herdr is not on/),
  });
});

systemdTest("doctor changes nothing, and its fixes work as printed", async ({ host, makeBot, onFinished }) => {
  const bot = makeBot({ runtime: { adapter: "tmux" } });
  addTmuxAgent(bot, { host, onFinished });
  bot.git("init", "-q", "--bare", "../remote");
  bot.git("remote", "add", "origin", "../remote");
  bot.git("commit", "-q", "--allow-empty", "-m", "Theirs");
  bot.git("push", "-qu", "origin", "main");
  bot.git("reset", "-q", "--hard", "HEAD~");
  bot.write("opsbot.json", bot.read("opsbot.json").replace("[ops]", "[new]"));
  bot.write("opsbot.d/heartbeat.d/no bit", "#!/bin/sh\n");
  bot.write("opsbot.d/heartbeat.d/README.md", "A note\n");
  bot.write("opsbot.d/heartbeat.d/windows", "\uFEFF#!/bin/sh\r\ntrue\r\n", 0o755);
  bot.write("opsbot.d/wake.d/exotic", "#!/usr/bin/env no-such-language\n", 0o755);
  bot.script("escalate.d/quiet", "cat >/dev/null");
  fs.mkdirSync(join(host.home, ".config/opsbot"), { recursive: true });
  fs.writeFileSync(join(host.home, ".config/opsbot/ops.env"), "TOKEN=hunter22\n");
  fs.chmodSync(join(host.home, ".config/opsbot/ops.env"), 0o644);

  const files = () =>
    fs
      .readdirSync(bot.scratch, { recursive: true })
      .map((name) => [name, fs.statSync(join(bot.scratch, name)).mtimeMs]);
  const before = files();
  const found = await troubles(bot);
  expect(files()).toEqual(before);
  expect(found.map(({ name, verdict }) => `${name} ${verdict}`)).toEqual([
    ...["settings", "push", "scripts", "scripts", "scripts", "units", "hooks", "agent", "secrets"].map(
      (name) => `${name} no`,
    ),
    "channel could-not-tell",
  ]);
  for (const { fix } of found.filter(({ fix }) => !fix.startsWith("Install"))) {
    expect(await host.run("sh", ["-c", fix], { env: bot.env }), fix).toMatchObject({ code: 0 });
  }
  expect(await troubles(bot)).toMatchObject([{ detail: expect.stringContaining("no-such-language") }]);
});
