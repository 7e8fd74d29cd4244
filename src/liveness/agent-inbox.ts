// The second way in: where keys are not safe, an agent at rest gets the loop prompt through its client's inbox.
import { statSync } from "node:fs";
import { closedInbox, type Inbox } from "../clients/inbox.ts";
import { CLIENTS } from "../clients/index.ts";
import { lastEnding } from "../clients/transcript.ts";
import { worksInCheckout } from "../runtime/place.ts";
import type { AgentView } from "../runtime/runtime.ts";
import type { Bot } from "../state/bot/open.ts";
import { isAlive, loopSession } from "../state/sessions.ts";
import { messageOf } from "../system/fault.ts";
import { ifPresent } from "../system/files/files.ts";
import { pidOf } from "../system/process/identity.ts";
import { readProcess } from "../system/process/list.ts";
import { lostMessage } from "./nudge/records.ts";

export type InboxFact =
  /** `typedAt` is when the client last read a key. */
  { state: "open"; typedAt: number } | Extract<Inbox, { state: "closed" }>;

/** Undefined where the inbox is not called for, or is turned off. */
export async function observeInbox(bot: Bot, agent: AgentView): Promise<InboxFact | undefined> {
  if (!agent.atRest || bot.settings.runtime.inbox === false) return undefined;
  const inbox = await loopInbox(bot, agent);
  return inbox.state === "open" ? { state: "open", typedAt: lastKeyAt(bot) } : inbox;
}

/** The inbox of the session that ran the last cycle, provided that it is the agent which was seen. It never throws. */
export async function loopInbox(bot: Bot, agent: AgentView | undefined): Promise<Inbox> {
  const session = loopSession(bot);
  const pid = session?.process && isAlive(session) ? pidOf(session.process) : undefined;
  if (!session || !pid || !worksInCheckout(bot, pid) || !descendsFrom(pid, agent?.pid ?? pid))
    return closedInbox("it is not known to have run the last cycle");
  // Only a hook tells which client a session is of, and proves that a message has arrived.
  if (!session.transcript) return closedInbox("its hooks have never run");
  // Messages that lie unread would pile up, and each cost a turn later.
  const lost = lostMessage.read(bot);
  const isLatest = lost && lost.process === session.process && lost.turnAt === session.turn?.at;
  if (isLatest && bot.now() < (lost.retryAt ?? Infinity)) return closedInbox(lost.why);
  const { client, path } = session.transcript;
  try {
    const wasInterrupted = lastEnding(client, path, session.turn?.at ?? 0)?.type === "interrupt";
    return (
      (await CLIENTS[client].inbox?.({ session, pid, root: bot.root, wasInterrupted })) ??
      closedInbox("its client has no inbox")
    );
  } catch (error) {
    return closedInbox(messageOf(error));
  }
}

function descendsFrom(pid: number, ancestor: number): boolean {
  return pid === ancestor || (pid > 1 && descendsFrom(readProcess(pid)?.parent ?? 0, ancestor));
}

/** Linux dates each read of a terminal, to within 8 seconds. It is what `w` shows as idle time. */
function lastKeyAt(bot: Bot): number {
  const terminal = `/proc/${pidOf(loopSession(bot)?.process ?? "")}/fd/0`;
  const readAt = ifPresent(() => statSync(terminal))?.atimeMs ?? 0;
  // A later time is from before the clock went back.
  return readAt <= bot.now() ? readAt : 0;
}
