// A client does not tell a waiting hook that its answer is no longer wanted.

import type { Activity, ActivityReader } from "../../clients/activity.ts";
import { CLIENTS } from "../../clients/index.ts";
import { lastEnding } from "../../clients/transcript.ts";
import type { Bot } from "../../state/bot/open.ts";
import { loopSession } from "../../state/sessions.ts";
import { linesBackwards, statIfPresent } from "../../system/files/files.ts";
import { parseJson } from "../../system/json.ts";
import { pidOf, processState } from "../../system/process/identity.ts";
import { SECOND } from "../../system/time.ts";
import type { Hook } from "../hooks/input.ts";

/** `answered` is by a person at its dialog. `left` is a turn or a client that has ended. */
export type ClientState = "asking" | "answered" | "left";

export interface ClientWatch {
  /** Whether a person can answer while the hook waits. Otherwise the dialog opens only after the hook has ended. */
  showsDialog: boolean;
  look(): ClientState;
}

/** How far back in a transcript the call that is asked about may lie. */
const RECENT_ROWS = 200;
/** A client shows no dialog for a moment between one and the next. */
const BETWEEN_DIALOGS = SECOND;

export function watchClient(bot: Bot, { client, input }: Hook): ClientWatch {
  const { activity } = CLIENTS[client];
  const since = bot.now();
  const parent = process.ppid;
  const agent = loopSession(bot)?.process;
  const status = () => (agent ? CLIENTS[client].sessionFile?.(pidOf(agent))?.status : undefined);
  // A subagent has a transcript of its own, and may outlive the turn.
  const path = input.agent_id ? undefined : input.transcript_path;
  let size: number | undefined;
  let dialogSeenAt = Infinity;

  function readTranscript(): ClientState {
    const before = size;
    size = path ? statIfPresent(path)?.size : undefined;
    if (!path || size === before) return "asking";
    if (lastEnding(client, path, since)) return "left";
    // Where no dialog shows, a result only says that the call is still waiting.
    return CLIENTS[client].sessionFile && hasResult(activity, path, input, since) ? "answered" : "asking";
  }

  return {
    showsDialog: status() !== undefined,
    look() {
      // A client that gives a hook up may end only the launcher's shell.
      if (process.ppid !== parent || (agent && processState(agent) === "gone")) return "left";
      const now = status();
      if (now === "waiting") dialogSeenAt = performance.now();
      else if (now && performance.now() - dialogSeenAt > BETWEEN_DIALOGS) return now === "idle" ? "left" : "answered";
      return readTranscript();
    },
  };
}

/** The hook is not told the call's id, so it may be any recent one of that tool on that command, file or address. */
function hasResult(reader: ActivityReader, path: string, input: Hook["input"], since: number): boolean {
  const newestFirst: Activity[] = [];
  for (const line of linesBackwards(path, RECENT_ROWS)) {
    if (reader.signs.some((sign) => line.includes(sign))) newestFirst.push(...reader.activityOf(parseJson(line)));
  }
  const subjects = ["", ...Object.values(input.tool_input ?? {})];
  const results = newestFirst
    .filter((each) => each.type === "call")
    .filter(({ tool, subject }) => tool === input.tool_name && subjects.includes(subject))
    .map(({ id }) => newestFirst.find((each) => each.type === "result" && each.id === id));
  return results.every(Boolean) && results.some((result) => result && result.at >= since);
}
