import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { loadavg } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { SECOND } from "../src/system/time.ts";
import { discordServer } from "../test/support/chat/discord.ts";
import { ntfyServer } from "../test/support/chat/ntfy.ts";
import { slackServer } from "../test/support/chat/slack.ts";
import { telegramServer } from "../test/support/chat/telegram.ts";
import { until } from "../test/support/until.ts";
import { table } from "./report.ts";
import { delays, type Host, measureApart, median, systemctl, whySkipped, withHost } from "./units/host.ts";

const SAMPLES = 5;
const IDLE = 30 * SECOND;
const UNIT = "opsbot-ops-monitor-chat.service";

const SERVICES = {
  telegram: { serve: telegramServer, sender: "7", operator: "telegram:7", bound: 3 * SECOND },
  ntfy: { serve: ntfyServer, sender: "operator", operator: "ntfy:commands", bound: 3 * SECOND },
  slack: { serve: slackServer, sender: "U7", operator: "slack:U7", bound: 15 * SECOND },
  discord: { serve: discordServer, sender: "7", operator: "discord:7", bound: 15 * SECOND },
};
type Name = keyof typeof SERVICES;

export default async function chat(): Promise<string> {
  const skipped = await whySkipped();
  if (skipped) return skipped;
  const { NTFY_PROGRAM } = process.env;
  const rows = [["Service", "`status`", "Bound", "A job", "N", "Memory"]];
  for (const name of Object.keys(SERVICES).filter((each) => each !== "ntfy" || NTFY_PROGRAM)) {
    rows.push(await measureApart(import.meta.url, [name], { NTFY_PROGRAM }));
  }
  const left = NTFY_PROGRAM ? "" : " ntfy is left out: name its program in $NTFY_PROGRAM.";
  return `${table(rows)}\n\nLoad ${loadavg()[0]?.toFixed(2)}.${left}`;
}

/** The bundle calls this on itself, once for each service, beside a manager that has seen nothing else. */
export async function measure(name: Name): Promise<void> {
  console.log(JSON.stringify(await withHost((host) => rowOf(host, name))));
}

async function rowOf(host: Host, name: Name): Promise<string[]> {
  const { serve, sender, operator, bound } = SERVICES[name];
  const server = await serve({ onFinished: host.onFinished });
  const folder = `${host.bot.env.HOME}/.config/opsbot`;
  mkdirSync(folder, { recursive: true });
  const secrets = Object.entries(server.variables).map(([variable, value]) => `${variable}=${value}\n`);
  writeFileSync(`${folder}/ops.env`, secrets.join(""), { mode: 0o600 });
  await host.cli(`channel add ${name}`);
  await host.cli("monitor add chat");
  await host.install({ chat: { operators: [operator] } });
  await until("the monitor reads", () => host.bot.exists(`.git/opsbot/chat-${name}-cursor.json`));

  // A slow command first says that it is running, which is not its answer.
  const answers = async () => (await server.shown()).filter((text: string) => !text.startsWith("Working on")).length;
  const node: number[] = [];
  async function timesToAnswer(text: string): Promise<number[]> {
    const times: number[] = [];
    while (times.length < SAMPLES) {
      const before = await answers();
      const began = performance.now();
      await server.say(sender, text);
      await until("the answer is there", async () => (await answers()) > before);
      times.push(performance.now() - began);
      node.push(timeOfNode());
    }
    return times;
  }
  const status = await timesToAnswer("status");
  const job = await timesToAnswer("Look at the disk.");

  // Node collects its garbage some seconds after the last work.
  await sleep(IDLE);
  return [
    name,
    delays(status),
    `${bound / SECOND} s, ${Math.max(...status) <= bound ? "met" : "missed"}`,
    delays(job),
    `${median(node).toFixed(0)} ms`,
    `${residentMiB().toFixed(0)} MiB`,
  ];
}

function timeOfNode(): number {
  const began = performance.now();
  execFileSync(process.execPath, ["-e", "0"]);
  return performance.now() - began;
}

function residentMiB(): number {
  const status = readFileSync(`/proc/${systemctl("show", "--value", "--property=MainPID", UNIT)}/status`, "utf8");
  return Number(/^VmRSS:\s*(\d+)/m.exec(status)?.[1]) / 1024;
}
