import { readdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "vitest";
import { ifPresent, readText } from "../../src/system/files/files.ts";
import { packageRoot, run } from "../support/bot.ts";
import { FULL, report, SEED, seededRandom } from "./scale.ts";

const PROGRAM = ["--require", join(import.meta.dirname, "tripwire.cjs"), join(packageRoot, "dist/lib/main.cjs")];
const RECOVERY_LIMIT = 3000;

/**
 * Runs a bot's commands, and kills some. Half of the kills come just before a random step of the work, and half at a
 * random time while a child or a server is being waited for. `quotas` says how many must hit each command alive.
 */
export function makeKiller(bot, quotas: Record<string, number>, start = run) {
  const random = seededRandom();
  const tallies = Object.fromEntries(
    Object.keys(quotas).map((command) => [command, { alone: 0, family: 0, busy: 0, missed: 0, slowest: 0 }]),
  );
  const profiles: Record<string, number[][]> = {};
  const history: string[] = [];
  let latest: (typeof tallies)[string] | undefined;

  const wants = (command) => tallies[command].alone + tallies[command].family < quotas[command];

  function chooseMoment(command) {
    const spans = profiles[command][Math.floor(random() * profiles[command].length)];
    const family = random() < 0.5;
    if (random() < 0.5) return { step: 1 + Math.floor(random() * spans.length), manner: "hold", delay: 0, family };
    // A long wait is mostly idle, so it counts for no more than a git command.
    const weights = spans.map((span) => Math.min(span, 15));
    let left = random() * weights.reduce((sum, weight) => sum + weight, 0);
    const index = weights.findIndex((weight) => {
      left -= weight;
      return left < 0;
    });
    return { step: index + 1, manner: "go", delay: random() * spans[index], family };
  }

  async function launch(command, { args = [] as string[], input = "" } = {}, moment?) {
    const env = { ...bot.env, TRIPWIRE: moment ? `${moment.step} ${moment.manner}` : "" };
    const began = performance.now();
    const running = start(process.execPath, [...PROGRAM, ...command.split(" "), ...args], {
      cwd: bot.root,
      env,
      input,
    });
    let striking: Promise<number> | undefined;
    running.child.stderr.on("data", (text) => {
      if (text.includes("tripwire reached")) striking = strike(running.child, moment, start !== run);
    });
    const result = await running;
    const took = performance.now() - began;
    const children = await striking;
    const spans = /^tripwire spans (.*)/m.exec(result.stderr)?.[1];
    const killed = result.signal === "SIGKILL";
    const stderr = result.stderr.replace(/^tripwire .*\n/gm, "");
    history.push(
      `${command}: ${killed ? `killed ${JSON.stringify(moment)}` : (result.signal ?? result.code)} ${result.stdout}${stderr}`,
    );
    if (killed) {
      latest = tallies[command];
      latest[moment.family ? "family" : "alone"]++;
      if (children) latest.busy++;
    } else {
      if (spans && spans !== "[]") profiles[command] = [...(profiles[command] ?? []).slice(-19), JSON.parse(spans)];
      if (moment) tallies[command].missed++;
      if (latest) latest.slowest = Math.max(latest.slowest, took);
      latest = undefined;
    }
    return { ...result, stderr, killed };
  }

  return {
    random,
    wants,
    /** Runs a command to its end. */
    whole: (command, options = {}) => launch(command, options),
    /** Tries to kill a command, once a whole run has shown its steps and while its quota lasts. */
    attack: (command, options = {}) =>
      launch(command, options, profiles[command] && wants(command) ? chooseMoment(command) : undefined),
    /** For a failed assertion. */
    story: () => `seed ${SEED}, after:\n${history.slice(-6).join("\n")}\n`,
    conclude() {
      for (const [command, { alone, family, busy, missed, slowest }] of Object.entries(tallies)) {
        const hits = `${alone + family} kills of a live process (${family} with its children; ${busy} while one ran)`;
        report(`${command} · ${hits} · ${missed} too late · slowest next run ${Math.round(slowest)} ms`);
      }
      const slow = Object.entries(tallies).filter(([, { slowest }]) => slowest > RECOVERY_LIMIT);
      if (FULL) expect(slow).toEqual([]);
    },
  };
}

/** Gives the number of children that the victim had. Beside a private systemd, the victim is the child of nsenter. */
async function strike(child, { delay, family }, wrapped) {
  if (delay > 20) await sleep(delay);
  else Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, delay);
  if (child.exitCode !== null) return 0;
  const [victim] = wrapped ? childrenOf(child.pid) : [child.pid];
  if (victim === undefined) return 0;
  const children = childrenOf(victim).length;
  for (const pid of family ? freeze(victim) : [victim]) signal(pid, "SIGKILL");
  // nsenter stops itself when its child stops, which it may not have noticed yet.
  for (; wrapped && child.exitCode === null && child.signalCode === null; await sleep(10)) child.kill("SIGCONT");
  return children;
}

/** Stops a process and its descendants, so that none sees another die. A real remote is on another host, and is spared. */
function freeze(pid) {
  if (/receive-pack/.test(procFile(`${pid}/cmdline`))) return [];
  signal(pid, "SIGSTOP");
  return [pid, ...childrenOf(pid).flatMap(freeze)];
}

function childrenOf(pid) {
  const threads = ifPresent(() => readdirSync(`/proc/${pid}/task`)) ?? [];
  return threads.flatMap((thread) => procFile(`${pid}/task/${thread}/children`).match(/\d+/g) ?? []).map(Number);
}

function procFile(path) {
  try {
    return readText(`/proc/${path}`) ?? "";
  } catch {
    return "";
  }
}

function signal(pid, name) {
  try {
    process.kill(pid, name);
  } catch {
    // It has just exited.
  }
}
