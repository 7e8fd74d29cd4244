import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect } from "vitest";
import { packageRoot } from "../support/bot.ts";
import { systemdTest } from "../support/systemd.ts";
import { addTmuxAgent } from "../support/tmux.ts";
import { until } from "../support/until.ts";

const restart = { kind: "claude" };
const serverUnits = async (host) =>
  (await host.systemctl("list-units", "--plain", "--no-legend", "opsbot_*")).match(/^\S+/gm);

function put(path, text) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text, { mode: 0o700 });
}

systemdTest(
  "two bots share one tmux server, which has no secret and outlasts their units",
  async ({ host, makeBot }) => {
    const bots = ["one", "two"].map((name) =>
      makeBot({ name, runtime: { adapter: "tmux", agent: name, session: "bots", restart } }),
    );
    const agents = bots.map((bot) => addTmuxAgent(bot, { host }));
    put(join(host.home, ".config/opsbot/one.env"), "CHAT_TOKEN=leaked-secret\n");
    await host.systemctl("set-environment", "OPSBOT_ROOT=leaked-import", "CLAUDE_PID=leaked-import");
    const env = { CHAT_TOKEN: "leaked-secret", CLAUDE_CODE_SESSION_ID: "leaked-session" };

    expect(await Promise.all(bots.map((bot) => bot.cli("start", { env })))).toMatchObject([{ code: 0 }, { code: 0 }]);
    const launches = agents.map((agent) => agent.launches());
    expect(launches).toMatchObject(bots.map((bot) => [{ cwd: bot.root, env: { PATH: bot.env.PATH } }]));
    expect(JSON.stringify(launches)).not.toContain("leaked");
    const units = await serverUnits(host);
    expect(units).toHaveLength(1);
    expect(await agents[0]?.tmux("display-message", "-p", "#{pid}")).toBe(await host.property(units[0], "MainPID"));

    await host.systemctl("unset-environment", "OPSBOT_ROOT", "CLAUDE_PID");
    for (const verb of ["install", "uninstall"]) expect(await bots[0]?.cli(["infra", verb])).toMatchObject({ code: 0 });
    expect(await agents[0]?.tmux("list-sessions", "-F", "#{session_name}")).toBe("one\ntwo");
    expect(agents.map((agent) => agent.launches().length)).toEqual([1, 1]);
  },
);

systemdTest("a herdr server is started, and only the agent that it does not resume", async ({ host, makeBot }) => {
  const folder = join(host.home, ".config/herdr/sessions/bots");
  const bin = join(host.home, "bin");
  put(join(bin, "herdr"), `#!/bin/sh\nexec node '${packageRoot}/test/support/fake-herdr-program.js' "$@"\n`);
  put(join(bin, "claude"), "");
  put(join(folder, "restored.json"), JSON.stringify([{ name: "one" }]));
  const start = (name) => {
    const bot = makeBot({ name, runtime: { agent: name, session: "bots", restart } });
    return bot.cli("start", { env: { PATH: `${bin}:${bot.env.PATH}` } });
  };

  await start("one");
  expect(await serverUnits(host)).toEqual([expect.stringMatching(/^opsbot_herdr_/)]);
  expect(existsSync(join(folder, "launches"))).toBe(false);
  expect(await start("two")).toMatchObject({ code: 0 });
  expect(readFileSync(join(folder, "launches"), "utf8")).toBe("claude\n");
});

systemdTest("our herdr server has its agents' variables, and outlasts a handoff but not a crash", async (tools) => {
  const { host, makeBot } = tools;
  const bin = join(host.home, "bin");
  put(join(bin, "herdr"), `#!/bin/sh\nexec node '${packageRoot}/test/support/fake-herdr-program.js' "$@"\n`);
  put(join(bin, "claude"), "");
  const read = (name) => JSON.parse(readFileSync(join(host.home, ".config/herdr", name), "utf8"));
  const [one, two] = [{ CLAUDE_CONFIG_DIR: join(host.home, "account") }, {}].map((own, index) => {
    const bot = makeBot({ name: `bot${index}`, loop: { autocompact: "300k" }, runtime: { agent: `bot${index}` } });
    return (words) => bot.cli(words, { env: { PATH: `${bin}:${bot.env.PATH}`, ...own } });
  });
  const window = { CLAUDE_CODE_AUTO_COMPACT_WINDOW: "300000" };

  expect(await one("start")).toMatchObject({ code: 0 });
  const first = read("server.json");
  expect(first.env).toMatchObject({ ...window, CLAUDE_CONFIG_DIR: join(host.home, "account") });
  expect(await two("start")).toMatchObject({ code: 0 });
  expect(read("bot1.env.json")).toMatchObject({ ...window, CLAUDE_CONFIG_DIR: "" });

  const [unit] = await serverUnits(host);
  await host.run("kill", ["-USR2", `${first.pid}`]);
  await until("the successor runs", () => read("server.json").pid !== first.pid);
  expect(await host.property(unit, "ActiveState")).toBe("active");

  await two("infra install");
  await host.run("kill", ["-HUP", `${read("server.json").pid}`]);
  await until("the server is down", async () => (await one("screen")).stderr.includes("is not running"));
  expect(await one("start")).toMatchObject({ code: 0 });
  expect(read("server.json").env).toMatchObject(window);
  expect(read("server.json").env).not.toHaveProperty("CLAUDE_CONFIG_DIR");
});

systemdTest("under remain-on-exit, restarts leave no dead pane but a person's", async ({ host, makeBot }) => {
  const bot = makeBot({ runtime: { adapter: "tmux", restart } });
  const agent = addTmuxAgent(bot, { host });
  await bot.cli("start");
  await agent.tmux("set-option", "-g", "remain-on-exit", "on");
  await agent.tmux("new-window", "-d", "-t", "=ops:", "true");
  for (const words of ["restart", "restart --fresh"]) expect(await bot.cli(words)).toMatchObject({ code: 0 });
  const panes = await agent.tmux("list-panes", "-s", "-t", "=ops:", "-F", "#{pane_id} #{pane_dead}");
  expect(panes.split("\n").sort()).toEqual(["%1 1", "%3 0"]);
});
