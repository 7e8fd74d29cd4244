import { CLIENT_VARIABLES } from "../../settings/names.ts";
import { isShared } from "../../state/sessions.ts";
import { runChild } from "../../system/process/child.ts";
import { variableOf } from "../../system/process/list.ts";
import { oneLine } from "../../system/text.ts";
import { SECOND } from "../../system/time.ts";
import { closedInbox, type Inbox, type Recipient } from "../inbox.ts";

/** What tells Codex where its queue is. */
const VARIABLES = ["HOME", CLIENT_VARIABLES.codex.home, "CODEX_SQLITE_HOME"];

export function inboxOf(recipient: Recipient): Inbox {
  // A daemon would run the turn whether or not a terminal shows it.
  if (isShared(recipient.session)) return closedInbox("its session runs in Codex's daemon");
  if (recipient.wasInterrupted) return closedInbox("Codex reads no queued message after an interrupted turn");
  return { state: "open", send: (text) => queue(recipient, text) };
}

/** Runs the session's own program, since another version on the PATH may keep its queue elsewhere. */
async function queue({ session, pid, root }: Recipient, text: string): Promise<void> {
  const env = Object.fromEntries(VARIABLES.map((name) => [name, variableOf(pid, name)]));
  const args = ["queue", `--thread=${session.id}`, `--message=${text}`];
  const { ok, ending, stderr } = await runChild(`/proc/${pid}/exe`, args, { cwd: root, env, timeout: 15 * SECOND });
  if (!ok) throw new Error(`"codex queue" failed: ${oneLine(stderr) || ending.kind}`);
}
