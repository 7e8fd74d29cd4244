import { join } from "node:path";
import * as z from "zod/mini";
import { readText, replaceFile, stateFile } from "../../../src/monitor-api.ts";
import { failureSchema, type Notice, noticeSchema, type Project, traitsSchema } from "../results.ts";

const entry = z.extend(failureSchema, {
  /** It failed in a run that listed every test, so a later list that lacks it means that it was deleted. */
  listed: z.optional(z.boolean()),
});

const ledger = z.object({
  /** `provisional` while no run has got as far as a test, so that what a compile error hid is still inherited. */
  baseline: z.enum(["none", "provisional", "taken"]),
  backlog: z.array(entry),
  /** Inherited failures that are now skipped or deleted. They are no regression if they come back. */
  shelved: z.array(z.string()),
  /** The regressions. */
  open: z.array(entry),
  /** How many failures without a name are inherited, and how many the latest run had. */
  unnamed: z.object({ inherited: z.number(), latest: z.number() }),
  /** The most that any run has said: the names of all tests, a count of passes, or neither. */
  detail: z.enum(["none", "counts", "names"]),
  /** How many tests the inherited failures were last counted among. A count among any other number says nothing. */
  tried: z.optional(z.number()),
  /** Missing if version 0.1 wrote the ledger, which gave some tests another name, or none. */
  hasCurrentNames: z.optional(z.boolean()),
  latest: z.object({
    outcome: z.enum(["green", "red", "unrun"]),
    passed: z.number(),
    failed: z.number(),
    report: z.string(),
    doubt: z.optional(z.string()),
  }),
  suspects: z.optional(z.array(failureSchema)),
});

const schema = z.object({
  enabled: z.boolean(),
  /** The checks that the project has now. The ledger of one that has gone is kept, in case it returns. */
  checks: z.array(z.string()),
  traits: z.optional(z.record(z.string(), traitsSchema)),
  ledgers: z.record(z.string(), ledger),
  notices: z.array(noticeSchema),
  /** The last round of runs, unless one has begun since: when it began, and the fingerprints that its results apply to. */
  covers: z.optional(z.object({ began: z.number(), prints: z.array(z.string()) })),
  /** For how many rounds in a row each file changed during the round. */
  strikes: z.record(z.string(), z.number()),
});

export type Entry = z.output<typeof entry>;
export type Ledger = z.output<typeof ledger>;
export type Stored = z.output<typeof schema>;
export type News = Pick<Notice, "kind" | "text" | "pressing">;

const MAX_NOTICES = 30;

export const boardFile = stateFile("board.json", schema, {
  enabled: true,
  checks: [],
  ledgers: {},
  notices: [],
  strikes: {},
});

/** Every change that may add a notice goes through here. The launcher reads the last serial, and cannot read JSON. */
export function updateBoard(project: Project, change: (stored: Stored) => Stored): Promise<Stored> {
  return boardFile.update(project, (before) => {
    const stored = change(before);
    const [path, serial] = [join(project.stateDir, "serial"), `${stored.notices.at(-1)?.serial ?? 0}\n`];
    if (readText(path) !== serial) replaceFile(path, serial);
    return stored;
  });
}

/** The identity of the process that watches. It stays after a crash. */
export const watcherFile = stateFile("watcher.json", z.nullable(z.string()), null);

/** The sessions that want a watcher, each with the identity of its client's process. */
export const holdersFile = stateFile(
  "holders.json",
  z.array(z.object({ session: z.string(), process: z.optional(z.string()), until: z.optional(z.number()) })),
  [],
);

export function ledgerOf({ ledgers }: Stored, check: string): Ledger | undefined {
  return Object.hasOwn(ledgers, check) ? ledgers[check] : undefined;
}

export function withLedger(stored: Stored, check: string, ledger: Ledger, news: readonly News[] = []): Stored {
  const last = stored.notices.at(-1)?.serial ?? 0;
  const added = news.map((each, index) => ({ serial: last + index + 1, check, ...each }));
  return {
    ...stored,
    ledgers: { ...stored.ledgers, [check]: ledger },
    notices: [...stored.notices, ...added].slice(-MAX_NOTICES),
  };
}
