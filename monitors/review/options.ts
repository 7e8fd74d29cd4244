import * as z from "zod/mini";
import { CLIENT_NAMES, described } from "../../src/monitor-api.ts";

const whole = (fallback: number, least: number, most: number) =>
  z._default(z.int().check(z.gte(least), z.lte(most)), fallback);
const word = () => z.string().check(z.minLength(1));

export const TRIGGER_WORDS = ["overwatch", "second opinion", "第二意见", "第二意見"];

export const schema = z.strictObject({
  min_turns: described(whole(5, 1, 10_000), "No review is due until this many turns have passed since the last."),
  max_turns: described(whole(15, 1, 10_000), "A review is always due after this many turns."),
  smart_trigger: described(
    z._default(z.boolean(), true),
    "Between `min_turns` and `max_turns`, review on a signal: a request for a check, a correction, dense edits, a commit or a push.",
  ),
  every_turns: described(whole(10, 1, 10_000), "With `smart_trigger` off, a review is due after this many turns."),
  dense_edits: described(whole(8, 1, 100_000), "This many edits since the last review are a signal."),
  long_run_edits: described(
    whole(30, 1, 100_000),
    "This many edits from one prompt make a review due, however few the turns.",
  ),
  trigger_words: described(
    z._default(z.array(word()), TRIGGER_WORDS),
    "A prompt that is nothing but one of these asks for a review now.",
  ),
  agenda: described(
    z._default(z.boolean(), true),
    "Keep a list that the user asks to go through one by one, and hold the agent to it.",
  ),
  keep_days: described(
    whole(0, 0, 36_500),
    "Reviews older than this are removed, unless they are pending. 0 keeps them all.",
  ),
  max_context_chars: described(
    whole(200_000, 10_000, 4_000_000),
    "The most characters that the reviewer or the summariser is given.",
  ),
  recent_exchanges: described(
    whole(20, 1, 200),
    "How many of the last exchanges the reviewer reads word for word. Older ones are summarised.",
  ),
  pending_ttl_hours: described(
    z._default(z.number().check(z.gte(0), z.lte(87_600)), 72),
    "For how many hours a review is delivered again until it is acknowledged. 0 is for ever.",
  ),
  max_per_day: described(whole(20, 1, 10_000), "The most reviews in a day, which bounds the cost."),
  retry_minutes: described(whole(5, 1, 1440), "The wait after a failed review. It doubles with each failure in a row."),
  retry_max_minutes: described(whole(360, 1, 10_080), "The longest wait after a failed review."),
  alert_after_failures: described(
    whole(3, 1, 1000),
    "The operator is told once this many reviews in a row have failed.",
  ),
  adapter: described(
    z.optional(z.enum(CLIENT_NAMES)),
    "The client whose sessions are reviewed. By default the hook or the transcript tells.",
  ),
  backend: described(
    z.optional(z.enum(["api", ...CLIENT_NAMES.map((client) => `${client}_exec` as const)])),
    "How the reviewer is reached. By default it follows the client and the credentials at hand.",
  ),
  review_model: described(z.optional(word()), "The model that reviews. The default depends on the backend."),
  summary_model: described(
    z.optional(word()),
    "The model that summarises older turns. The default depends on the backend.",
  ),
  timeout_seconds: described(whole(600, 1, 86_400), "The time limit of one call through `api` or `claude_exec`."),
  max_tool_rounds: described(
    whole(8, 0, 100),
    "How many times the `api` reviewer may use its read-only tools before it must answer.",
  ),
  claude_command: described(z._default(word(), "claude"), "The program that `claude_exec` runs: a name or a path."),
  codex_command: described(z._default(word(), "codex"), "The program that `codex_exec` runs: a name or a path."),
  codex_exec_timeout: described(whole(600, 1, 86_400), "The time limit of one call through `codex_exec`, in seconds."),
  codex_reasoning_effort: described(
    z.optional(z.string().check(z.regex(/^[a-z]+$/))),
    "How hard Codex thinks about a review, such as `medium` or `high`. By default as Codex is set up.",
  ),
});

export type Options = z.output<typeof schema>;
