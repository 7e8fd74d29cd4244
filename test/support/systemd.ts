import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { test } from "vitest";
import { cleanEnvironment, launcher, makeBot, run, scratchFolder } from "./bot.ts";

type Host = Awaited<ReturnType<typeof startHost>>;

/**
 * A concurrent test with a real `systemd --user` of its own. Bots from `makeBot` share the manager's HOME, and their
 * `cli` runs beside it. `onFinished` cleans up once the manager is gone. With a `uid`, the manager and all that `host` runs
 * belong to that user, who owns nothing but the HOME.
 */
export function systemdTest(
  name,
  body: (tools: { host: Host; makeBot: typeof makeBot; onFinished }) => Promise<unknown>,
  timeout = 120_000,
  uid = 0,
) {
  // oxlint-disable-next-line vitest/expect-expect, vitest/valid-title -- both come from the caller
  test.concurrent(name, { timeout }, async ({ task, skip, onTestFinished }) => {
    const cleanups: (() => unknown)[] = [];
    const onFinished = (cleanup) => void cleanups.unshift(cleanup);
    const starting = startHost(scratchFolder(onFinished), uid);
    onTestFinished(async () => {
      const host = await starting.catch(() => undefined);
      try {
        if (host && task.result?.state === "fail") console.error(`Journal of "${name}":\n${await host.journal()}`);
      } finally {
        await host?.stop();
        for (const cleanup of cleanups) await cleanup();
      }
    });

    const host = await starting.catch((error) => {
      if (process.env.CI) throw error;
      return skip(error.message);
    });
    const makeHostedBot = (settings = {}, options = {}) => {
      const bot = makeBot(settings, { ...options, home: host.home, onFinished });
      Object.assign(bot.env, host.env);
      bot.cli = (args, { env, ...rest } = {}) =>
        host.run(launcher, Array.isArray(args) ? args : args.split(" "), {
          cwd: bot.root,
          ...rest,
          env: { ...bot.env, ...env },
        });
      return bot;
    };
    await body({ host, makeBot: makeHostedBot, onFinished });
  });
}

async function startHost(home, uid) {
  const env = { ...cleanEnvironment(home), XDG_RUNTIME_DIR: `/run/user/${uid}` };
  let manager = await startManager(env, uid);
  const host = {
    home,
    env,
    unitFolder: join(home, ".config/systemd/user"),
    /** Runs a program in the manager's namespaces. Process ids seen there mean nothing outside, and the reverse. */
    run(program, args: string[] = [], { cwd = home, as = uid, ...options }: Record<string, unknown> = {}) {
      const user = as ? ["--setuid", as, "--setgid", as] : [];
      const enter = ["--target", manager.pid, "--mount", "--pid", "--cgroup", ...user];
      const inFolder = ["/bin/sh", "-c", 'cd "$0" && exec "$@"', cwd];
      return run("/usr/bin/nsenter", [...enter, ...inFolder, program, ...args], {
        ...options,
        env: Object.assign({}, env, options.env),
      });
    },
    /** What `systemctl --user` printed, trimmed, whatever its exit status. */
    systemctl: async (...args) => (await host.run("systemctl", ["--user", ...args])).stdout.trim(),
    property: (unit, name) => host.systemctl("show", "--value", "--property", name, unit),
    /** One unit's messages, or the end of the whole journal. */
    async journal(unit = "") {
      const full = unit.includes(".") ? unit : `${unit}.service`;
      // The lines of a process that exits at once can be found only by their identifier.
      const identifier = `SYSLOG_IDENTIFIER=${full.replace(/\.service$/, "")}`;
      const matches = [`USER_UNIT=${full}`, "+", `_SYSTEMD_USER_UNIT=${full}`, "+", identifier];
      const choice = unit ? ["--output=cat", ...matches] : ["--output=short-precise", "--lines=150"];
      return (await host.run("journalctl", ["--no-pager", "--quiet", ...choice], { as: 0 })).stdout;
    },
    /** A power cut: everything is killed, and a new manager with a new boot id starts on the same HOME. */
    async reboot(whileDown = () => {}) {
      await manager.stop();
      whileDown();
      manager = await startManager(env, uid);
    },
    stop: () => manager.stop(),
  };
  return host;
}

/** The manager lives until our end of its stdin closes, so it cannot outlast this process, however that ends. */
async function startManager(env, uid) {
  const hold = ["sh", "-c", 'echo "$USER_SYSTEMD_PID" && read -r _'];
  const child = spawn(
    join(import.meta.dirname, "with-user-systemd"),
    ["--home", env.HOME, "--uid", `${uid}`, ...hold],
    {
      env,
      detached: true,
    },
  );
  let said = "";
  child.stderr.on("data", (text) => {
    said += text;
  });
  const closed = once(child, "close");
  const pid = await Promise.race([
    once(child.stdout, "data").then(([line]) => `${line}`.trim()),
    closed.then(() => ""),
  ]);
  if (!pid) throw new Error(`A private systemd cannot start here: ${said.trim()}`);
  return {
    pid,
    async stop() {
      child.stdin.destroy();
      await closed;
    },
  };
}
