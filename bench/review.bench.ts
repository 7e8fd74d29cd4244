import { appendFileSync, mkdtempSync, readFileSync, realpathSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative } from "node:path";
import type { SessionState } from "../monitors/review/store/state.ts";
import { advance, EMPTY_TALLY, type Tally } from "../monitors/review/trigger/tally.ts";
import { type Client, identifyTranscript, readTranscript } from "../src/monitor-api.ts";
import { launcher, packageRoot } from "../src/system/package.ts";
import { type BenchBot, git, makeBot, write } from "./commands/bots.ts";
import { type Case, race, run } from "./commands/timing.ts";
import { table } from "./report.ts";

const SIZE = 100_000_000;
const ROUNDS = 31;
const BOUND = 4;

export default function review(): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "opsbot-bench-")));
  try {
    const subjects = (["claude", "codex"] as const).flatMap((client) =>
      [false, true].map((inBot) => session(join(folder, `${client}-${inBot}`), client, inBot)),
    );
    const floor = { bot: makeBot(join(folder, "floor")), command: [process.execPath, "-e", "0"] };
    const timings = race([floor, ...subjects.map(({ stop }) => stop)], ROUNDS);
    const node = timings.get(floor)?.wall ?? Number.NaN;
    const rows = subjects.map(({ name, stop, verify, firstRead }) => {
      verify();
      const { wall = Number.NaN } = timings.get(stop) ?? {};
      const met = wall <= BOUND * node ? "yes" : "NO";
      return [name, wall.toFixed(1), (wall / node).toFixed(2), `${BOUND} N`, met, firstRead.toFixed(0)];
    });
    const head = [`Stop hook, median of ${ROUNDS}`, "ms", "N", "Bound", "Met", "First read, ms"];
    return table([head, ["node -e 0", node.toFixed(1), "1.00"], ...rows]);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** A session whose transcript grows by a recorded turn before each Stop, and whose count is cleared, so no review falls due. */
function session(folder: string, client: Client, inBot: boolean) {
  const made = makeBot(folder);
  const { opening, turn, id } = recorded(client, made.root);
  const bot: BenchBot = { ...made, env: { ...made.env, CLAUDE_CODE_SESSION_ID: id } };
  if (!inBot) {
    git(bot, "rm", "-q", "opsbot.json");
    git(bot, "commit", "-q", "-m", "Be no bot");
  }
  const transcript = join(folder, "transcript.jsonl");
  // Unsynced, so much would be written out during the hook's own sync.
  writeFileSync(transcript, opening + turn.repeat(Math.ceil(SIZE / Buffer.byteLength(turn))), { flush: true });
  const stateDir = inBot ? join(bot.root, ".git/opsbot/review") : join(folder, ".local/state/opsbot/review");
  const stateFile = relative(bot.root, join(stateDir, "sessions", id, "session.json"));
  const stored = () => (JSON.parse(readFileSync(join(bot.root, stateFile), "utf8")) as SessionState).tally;
  const source = { client, session: id, transcript };
  const settle = ({ offset, mark }: Tally) => {
    const state: SessionState = { ...source, root: bot.root, settled: 0, tally: { ...EMPTY_TALLY, offset, mark } };
    write(bot, stateFile, JSON.stringify(state));
  };
  const began = performance.now();
  settle(advance(EMPTY_TALLY, source));
  const firstRead = performance.now() - began;
  if (inBot) run({ bot, command: [launcher, "cycle", "begin"], prints: /nothing new/ });

  const members = inBot ? "loop,review" : "review";
  const stop: Case = {
    bot,
    command: [launcher, "hook", "event", `--with=${members}`, "--client", client],
    input: JSON.stringify({ hook_event_name: "Stop", session_id: id, transcript_path: transcript, cwd: bot.root }),
    before() {
      appendFileSync(transcript, turn);
      settle(stored());
    },
  };
  const verify = () => {
    const { offset, turns } = stored();
    if (offset !== statSync(transcript).size || turns !== 1) throw new Error(`The hook did not count ${transcript}.`);
  };
  return { name: `${client}, ${inBot ? "in a bot" : "alone"}`, stop, verify, firstRead };
}

/** The first turn of a real client's transcript, and the rows before it. */
function recorded(client: Client, root: string): { opening: string; turn: string; id: string } {
  const path = join(packageRoot, `test/support/fixtures/sessions/${client}-session.jsonl`);
  const { session: id = "", cwd = "" } = identifyTranscript(path) ?? {};
  const prompts = [...readTranscript(client, path, 0)].filter(({ events }) => events[0]?.type === "prompt");
  const text = (from = 0, to = 0) => readFileSync(path).toString("utf8", from, to).replaceAll(cwd, root);
  return { opening: text(0, prompts[0]?.start), turn: text(prompts[0]?.start, prompts[1]?.start), id };
}
