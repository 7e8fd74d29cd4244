import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { run } from "../../test/support/bot.ts";
import { until } from "../../test/support/until.ts";
import { type Findings, type Host, median, runningUnits, systemctl } from "./host.ts";

const SAMPLES = 11;

/** `infra install` and `infra status` with 2 monitors and with 100, half of them watchers and half probes. */
export async function manyMonitors(host: Host): Promise<Findings> {
  const few = await installWith(host, 2);
  await host.cli("infra uninstall");
  const many = await installWith(host, 100);

  const [node, status]: [number[], number[]] = [[], []];
  for (let round = 0; round < SAMPLES; round++) {
    node.push(await timed(() => run(process.execPath, ["-e", "0"], { env: host.bot.env })));
    status.push(await timed(() => host.cli("infra status")));
  }
  const ratio = median(status) / median(node);
  const calls = (command: "install" | "status") => ({
    what: `infra ${command}: systemctl calls, 2 and 100 monitors`,
    ours: `${few[command]} and ${many[command]}`,
    bound: "the same",
    met: few[command] === many[command],
  });
  return {
    rows: [calls("install"), calls("status"), { what: "infra status, 100 monitors", ours: `${ratio.toFixed(1)} N` }],
    notes: [
      `N, the time of \`node -e 0\`, was ${median(node).toFixed(1)} ms. Installing 100 monitors took ${(many.took / 1000).toFixed(1)} s.`,
    ],
  };
}

async function installWith(host: Host, monitors: number) {
  for (let index = 0; index < monitors / 2; index++) {
    host.bot.script(`monitor.d/watcher-${index}`, "exec sleep 1000");
    host.bot.script(`monitor.d/probe-${index}@1h`, "true");
  }
  const started = performance.now();
  const install = await countCalls(host, "infra install");
  const took = performance.now() - started;
  const triggers = () => systemctl("show", "--property=LastTriggerUSec", "opsbot-ops-probe-*.timer");
  await until("every probe has run", () => !/=$/m.test(triggers()) && !runningUnits().join().includes("-probe-"));
  await host.settle();
  return { install, took, status: await countCalls(host, "infra status") };
}

/** Units inherit the counting PATH, and pass by. */
async function countCalls(host: Host, command: string): Promise<number> {
  const { bot } = host;
  const [folder, calls] = [join(bot.scratch, "bin"), join(bot.scratch, "calls")];
  const script = `#!/bin/sh\n[ -n "$INVOCATION_ID" ] || printf . >>'${calls}'\nPATH=/usr/bin:/bin exec systemctl "$@"\n`;
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "systemctl"), script, { mode: 0o755 });
  writeFileSync(calls, "");
  await host.cli(command, 0, { env: { PATH: `${folder}:${bot.env.PATH}` } });
  return readFileSync(calls).length;
}

async function timed(job: () => Promise<unknown>): Promise<number> {
  const started = performance.now();
  await job();
  return performance.now() - started;
}
