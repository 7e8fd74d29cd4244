import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { cpus, loadavg, tmpdir } from "node:os";
import { join } from "node:path";
import { launcher } from "../src/system/package.ts";
import { type BenchBot, git, makeBot, report, SEEN_KEYS } from "./commands/bots.ts";
import { type Case, peakMemory, race, run, type Timing } from "./commands/timing.ts";
import { table } from "./report.ts";

const ROUNDS = 21;
const FLOOD_ROUNDS = 5;
/** The most that a million seen keys may slow a command. */
const MAX_GROWTH = 1.5;
const SHELL_STEPS = `node -e 0; for script in opsbot.d/heartbeat.d/*; do "$script"; done
  mkdir -p logs; date >logs/watermark; date >>logs/cycle.jsonl; git add logs; git commit -qm check -- logs`;

interface Row {
  name: string;
  subject: Case;
  /** The most that it may take, as a multiple of `against`, or else of N. */
  limit?: number;
  against?: Case;
  showsMemory?: boolean;
}

export default function commands(): string {
  const scratch = mkdtempSync(join(tmpdir(), "opsbot-bench-"));
  try {
    const empty = makeBot(join(scratch, "empty"));
    const large = makeBot(join(scratch, "large"), { large: true });
    const zoned = makeBot(join(scratch, "zoned"), { timezone: "Europe/Berlin" });
    const onBranch = makeBot(join(scratch, "branch"), { onBranch: true });
    const roll = run(begin(large));
    for (const bot of [empty, zoned, onBranch]) run(begin(bot));
    const node = { bot: empty, command: [process.execPath, "-e", "0"] };
    const floors = [
      { name: "floor: sh", subject: { bot: empty, command: ["sh", "-c", ":"] } },
      {
        name: "floor: begin in shell",
        subject: { bot: makeBot(join(scratch, "shell")), command: ["sh", "-ec", SHELL_STEPS] },
      },
    ];
    return [
      `${cpus().length} cores of ${cpus()[0]?.model}, Node ${process.version}. N is the time of node -e 0.`,
      measure(node, [...floors, ...idleRows({ empty, zoned, large, onBranch })], ROUNDS),
      measure(node, floodRows(large, join(scratch, "flood")), FLOOD_ROUNDS),
      `The large bot's first begin, which rolls its log, took ${roll.wall.toFixed(0)} ms.`,
      `Load average of the last minute: ${loadavg()[0]?.toFixed(1)}.`,
    ].join("\n\n");
  } finally {
    rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
  }
}

function idleRows({
  empty,
  zoned,
  large,
  onBranch,
}: Record<"empty" | "zoned" | "large" | "onBranch", BenchBot>): Row[] {
  const quiet = (name: string, prints: RegExp) => (bot: BenchBot) => ({ bot, command: [launcher, name], prints });
  const rows = (name: string, on: (bot: BenchBot) => Case, limit: number, showsMemory?: boolean): Row[] => {
    const subject = on(empty);
    return [
      { name, subject, limit, showsMemory },
      { name: `${name}, Berlin`, subject: on(zoned), limit, showsMemory },
      { name: `${name}, large`, subject: on(large), limit: MAX_GROWTH, against: subject, showsMemory },
    ];
  };
  const plain = rows("begin", (bot) => ({ ...begin(bot), before: () => report(bot, 0, 0) }), 6);
  const again = (name: string, first: number, amount: number): Row => {
    const subject = { ...begin(large), before: () => report(large, first, amount) };
    return { name, subject, limit: MAX_GROWTH, against: plain[0]?.subject };
  };
  return [
    ...rows("gate check", gate, 0.15),
    ...rows("watchdog", quiet("watchdog", /^ok/), 3, true),
    ...rows("nudge", quiet("nudge", /not quiet|last cycle/), 3, true),
    ...plain,
    { name: "begin, state branch", subject: begin(onBranch), limit: 1, against: plain[0]?.subject },
    again("begin, large, 20 recent keys", SEEN_KEYS - 20, 20),
    again("begin, large, the oldest key", 0, 1),
  ];
}

/** Each run gets a fresh copy of the large bot. */
function floodRows(large: BenchBot, folder: string): Row[] {
  const bot = { ...large, root: join(folder, "bot") };
  const flood = (amount: number): Case => ({
    ...begin(bot),
    exit: 10,
    prints: new RegExp(`^new · ${amount} item`),
    before() {
      rmSync(folder, { recursive: true, force: true });
      cpSync(large.root, bot.root, { recursive: true, preserveTimestamps: true });
      git(bot, "update-index", "--refresh");
      report(bot, SEEN_KEYS, amount);
      // Otherwise the cycle's first fsync would also pay for writing out this copy.
      execFileSync("sync", ["--file-system", bot.root]);
    },
  });
  const subject = flood(10_000);
  return [
    { name: "1 new item", subject: flood(1) },
    { name: "10,000 new items", subject },
    { name: "100,000 new items", subject: flood(100_000), against: subject },
  ];
}

function begin(bot: BenchBot): Case {
  return { bot, command: [launcher, "cycle", "begin"], prints: /^nothing new · 3 inputs/ };
}

function gate(bot: BenchBot): Case {
  const call = { session_id: "bench", cwd: bot.root, tool_name: "Bash", tool_input: { command: "ls" } };
  return { bot, command: [launcher, "gate", "check", "--client", "claude"], input: JSON.stringify(call) };
}

function measure(node: Case, rows: readonly Row[], rounds: number): string {
  const all: Row[] = [{ name: "node -e 0", subject: node }, ...rows];
  const timings = race(
    all.map((row) => row.subject),
    rounds,
  );
  const of = (subject: Case): Timing => timings.get(subject) ?? { wall: Number.NaN, cpu: Number.NaN };
  const cells = all.map(({ name, subject, limit, against, showsMemory }) => {
    const { wall, cpu } = of(subject);
    const ratio = wall / of(against ?? node).wall;
    const mib = showsMemory ? peakMemory(subject) : undefined;
    const met = limit !== undefined && ratio <= limit;
    const bound = `${limit}${against ? "×" : " N"}`;
    const figures = [wall.toFixed(1), cpu.toFixed(0), (wall / of(node).wall).toFixed(2)];
    const verdict = limit === undefined ? [] : [bound, met ? "yes" : "NO"];
    return [name, ...figures, against ? `${ratio.toFixed(2)}×` : "", mib?.toFixed(1) ?? "", ...verdict];
  });
  return table([[`Median of ${rounds}`, "ms", "CPU ms", "N", "Growth", "MiB", "Bound", "Met"], ...cells]);
}
