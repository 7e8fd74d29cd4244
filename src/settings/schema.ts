import * as z from "zod/mini";
import { isTimeZone } from "../system/zone.ts";
import { CLIENT_NAMES, DEFAULT_RUNTIME, RUNTIME_NAMES } from "./names.ts";

export const SETTINGS_FILE = "opsbot.json";

export const LONGEST_APPROVAL_MINUTES = 1440;

export const CADENCE_DEFAULTS = { hot: 180, warm: 600, quiet_working: 600, quiet: 1800, night: 2700 };
export type Pace = keyof typeof CADENCE_DEFAULTS;

const TOKENS = 'a number of tokens, such as 300000 or "300k"';

const matching = (pattern: RegExp, rule: string) => z.string().check(z.regex(pattern, `must be ${rule}`));
const text = z.string().check(z.regex(/\S/, "must not be empty"));
const positive = (max: number) => z.number().check(z.gt(0), z.lte(max));
const minutes = (fallback: number, max = 525_600) => z._default(positive(max), fallback);
const seconds = z.int().check(z.gte(1), z.lte(3600));
const weight = (fallback: number) => z._default(z.number().check(z.gte(0), z.lte(1000)), fallback);
const client = z.optional(z.enum(CLIENT_NAMES));
const tokenCount = z.optional(z.int().check(z.gte(1)));
const timeLimit = positive(86_400);
const clock = (fallback: string) =>
  z._default(matching(/^(([01]\d|2[0-3]):[0-5]\d|24:00)$/, "a time such as 09:30"), fallback);
// The rules are those of git-check-ref-format(1).
const branchName = matching(
  /^(?![-/]|HEAD$|@$|refs\/)(?!(.*\/)?\.)(?!.*(\.\.|\/\/|@\{|\.lock(\/|$)|[./]$))[^\p{Cc} ~^:?*[\\]+$/u,
  "a name that git allows for a branch",
);
const section = <Shape extends z.core.$ZodLooseShape>(shape: Shape) => {
  const object = z.strictObject(shape);
  return z.prefault(object, {} as z.input<typeof object>);
};

export const settingsSchema = z.strictObject({
  name: matching(/^[a-z][a-z0-9-]{0,31}$/, "up to 32 lower-case letters, digits and dashes, starting with a letter"),
  mark: text,
  timezone: z._default(z.string().check(z.refine(isTimeZone, "must be an IANA zone such as Europe/Berlin")), "UTC"),
  rule_card: z.optional(matching(/^(?!\/)(?!(.*\/)?\.\.(\/|$)).+$/, "a path inside the repository")),
  gate_word: z.optional(matching(/^[A-Z]{3,}$/, "three or more capital letters")),
  loop: section({
    prompt: text.check(
      z.refine((prompt) => !/(?![\n\t])\p{Cc}/u.test(prompt), "must hold no control characters but newline and tab"),
    ),
    clock: z._default(z.enum(["agent", "systemd"]), "agent"),
    roll_call_hours: z._default(z.number().check(z.gte(0), z.lte(8760)), 24),
    autocompact: z.optional(
      z.union([z.int().check(z.gt(0)), matching(/^[1-9]\d*[kKmM]?$/, TOKENS)], `must be ${TOKENS}`),
    ),
    compact_above_tokens: tokenCount,
  }),
  cadence: section({
    hot: z.optional(seconds),
    warm: z.optional(seconds),
    quiet_working: z.optional(seconds),
    quiet: z.optional(seconds),
    night: z.optional(seconds),
    cap: z._default(seconds, 2700),
    hot_window_minutes: minutes(15),
    warm_window_minutes: minutes(60),
    working_hours: section({
      days: z._default(z.array(z.int().check(z.gte(1), z.lte(7))), [1, 2, 3, 4, 5]),
      start: clock("09:00"),
      end: clock("17:00"),
    }),
    night_hours: section({ start: clock("22:00"), end: clock("07:00") }),
  }),
  check: section({ parallel: z._default(z.int().check(z.gte(1), z.lte(64)), 1) }),
  budget: section({
    tokens_per_day: tokenCount,
    tokens_per_cycle: tokenCount,
    weights: section({ input: weight(1), cache_write: weight(1.25), cache_read: weight(0.1), output: weight(5) }),
    usd_per_million: z.optional(positive(1_000_000)),
  }),
  cold_start: section({ budget_bytes: z._default(z.int().check(z.gte(1)), 9500) }),
  lock_max_minutes: minutes(60),
  liveness: section({
    watchdog_minutes: minutes(60),
    nudge_minutes: minutes(50),
    nudge_cooldown_minutes: minutes(50),
    wake_cooldown_minutes: minutes(10),
    interval_minutes: minutes(10, 60),
    grace_minutes: minutes(2),
    stall_minutes: minutes(15),
    max_extend_hours: z.optional(positive(8760)),
    failing_minutes: minutes(30),
    remind_minutes: z.optional(positive(525_600)),
    notify_recovery: z._default(z.boolean(), true),
    max_wakes_per_hour: z._default(z.int().check(z.gte(0), z.lte(3600)), 30),
  }),
  runtime: section({
    adapter: z._default(z.enum(RUNTIME_NAMES), DEFAULT_RUNTIME),
    agent: matching(/^[a-z][a-z0-9_-]{0,31}$/, "up to 32 lower-case letters, digits, - and _, starting with a letter"),
    session: z.optional(matching(/^(?!\.\.?$)[\w.-]{1,64}$/, "up to 64 letters, digits, dots, - and _")),
    client,
    allow_loop: z.optional(z.boolean()),
    inbox: z.optional(z.boolean()),
    recover: z.optional(z.boolean()),
    restart: z.optional(
      z.strictObject({
        kind: client,
        args: z._default(z.array(matching(/^\P{Cc}*$/u, "free of control characters")), []),
      }),
    ),
  }).check(
    z.refine(({ client: named, restart }) => !named || !restart?.kind || named === restart.kind, {
      path: ["restart", "kind"],
      error: "must be the same as runtime.client, or left out",
    }),
  ),
  chat: section({
    operators: z._default(z.array(matching(/^[\w-]{1,32}:\S+$/, 'a channel and an id, such as "telegram:12345"')), []),
  }),
  approvals: z.optional(
    z.strictObject({
      wait_minutes: minutes(30, LONGEST_APPROVAL_MINUTES),
      on_timeout: z._default(z.enum(["deny", "wait"]), "deny"),
    }),
  ),
  state: section({ branch: z.optional(branchName) }),
  schedule: z._default(
    z.record(z.string(), z.strictObject({ cron: z.string(), text, within_minutes: z.optional(positive(525_600)) })),
    {},
  ),
  scripts: section({ timeout_seconds: z._default(timeLimit, 300) }),
  monitors: z._default(z.record(z.string(), z.looseObject({ timeout_seconds: z.optional(timeLimit) })), {}),
  streams: z._default(z.record(z.string(), z.unknown()), {}),
  home_branch: z.optional(branchName),
  repo_sync: z._default(z.enum(["pull-on-clean", "never-pull"]), "pull-on-clean"),
});

/** What may stand under `monitors.<name>`: a time limit, and the options of a monitor that has any. */
export function monitorSchema(options?: z.ZodMiniObject): z.ZodMiniObject {
  return z.strictObject({ ...options?.shape, timeout_seconds: z.optional(timeLimit) });
}

export type Settings = z.output<typeof settingsSchema>;

/** The client that the settings name, if any. */
export function clientIn({ runtime }: Settings): Settings["runtime"]["client"] {
  return runtime.client ?? runtime.restart?.kind;
}
