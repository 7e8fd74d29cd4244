import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";

/** A relative path starts at the project's root, and so holds in every clone. */
const LAUNCHER = "{{launcher}}";

/** The result of one of these tools waits for the checks, so that it can name what the edit broke. */
const EDITS = /^(edit|multiedit|write|patch|apply_patch)$/i;

/** In milliseconds. The command bounds its own waits for a result, so these only end one that hangs. */
const LIMITS = { PreToolUse: 900_000, Stop: 900_000, SessionEnd: 5_000, other: 60_000 };

/** One conversation, as `opsbot-core tests event` sees it. `show` gets each status line. Nothing here ever throws. */
export function openSession(folder, id, show = () => {}) {
  const unsaid = [];

  async function tell(name, fields, signal) {
    try {
      const input = JSON.stringify({ hook_event_name: name, session_id: id, pid: process.pid, ...fields });
      const timeout = LIMITS[name] ?? LIMITS.other;
      const answer = JSON.parse(await tests(folder, ["event", "--json"], { input, timeout, signal }));
      if (answer.context) unsaid.push(answer.context);
      show(answer.status);
      return answer;
    } catch (error) {
      if (!signal?.aborted) show(`tests unavailable: ${error.message.split("\n")[0]}`);
      return {};
    }
  }

  return {
    started: tell("SessionStart"),
    /** The user has spoken, so the holds are counted anew. */
    prompted: () => tell("UserPromptSubmit"),
    /** Why the call may not run, if it may not. */
    denial: async (tool_name, tool_input, signal) => (await tell("PreToolUse", { tool_name, tool_input }, signal)).deny,
    /** What to add to the call's result. */
    async news(tool_name, tool_input, signal) {
      await tell("PostToolUse", { tool_name, tool_input, settle: EDITS.test(tool_name) }, signal);
      return unsaid.splice(0).join("\n\n");
    },
    /** `block` is what the agent must put right first. `notice` tells the user why it may stop all the same. */
    stop: (signal) => tell("Stop", {}, signal),
    end: () => tell("SessionEnd"),
  };
}

/** Runs `opsbot-core tests`, and gives what it printed. */
export function tests(folder, args, { input = "", ...options }) {
  return new Promise((settle, reject) => {
    const child = execFile(launcherFrom(folder), ["-C", folder, "tests", ...args], options, (error, stdout, stderr) =>
      error ? reject(new Error(stderr.trim() || error.message)) : settle(stdout.trim()),
    );
    child.stdin?.on("error", () => {}).end(input);
  });
}

/** The client may have been started in a folder below the root. */
function launcherFrom(folder) {
  const path = resolve(folder, LAUNCHER);
  return existsSync(path) || dirname(folder) === folder ? path : launcherFrom(dirname(folder));
}
