import * as z from "zod/mini";
import { CLIENTS } from "../../clients/index.ts";
import type { Bot } from "../../state/bot/open.ts";
import { withoutSecrets } from "../../state/bot/redaction.ts";
import { readItems } from "../../state/items.ts";
import { isAlive } from "../../state/sessions.ts";
import { stateFile } from "../../state/store/state-file.ts";
import { statIfPresent } from "../../system/files/files.ts";
import { pidOf } from "../../system/process/identity.ts";
import { listProcesses, treeOf } from "../../system/process/list.ts";
import { oneLine } from "../../system/text.ts";
import { MINUTE, SECOND } from "../../system/time.ts";
import type { Facts } from "../facts.ts";
import { commandSampleSchema, lastWork, sampleCommands } from "./commands.ts";
import { type Evidence, judgeProgress, lastProgressAt, sampleSpan, workBeganAt } from "./judge.ts";
import type { Stall } from "./stall.ts";
import { readTrail } from "./trail.ts";

const samplesSchema = z.object({ commands: z.array(commandSampleSchema), dialogAt: z.optional(z.number()) });

/** The nudge and the watchdog both write it. A write that is lost only makes work look more recent. */
const samples = stateFile("samples.json", samplesSchema, { commands: [] }, { memoryFallback: true });

/** Adds a sample of the progress of the loop's turn. Where that cannot be told, only the fixed time limits apply. */
export function withProgress(bot: Bot, facts: Facts): Facts {
  try {
    const beganAt = workBeganAt(facts);
    if (beganAt === undefined) return facts;
    const evidence = gatherEvidence(bot, facts, beganAt);
    // A session's transcript is first written a moment after its first prompt.
    if (!evidence) return { ...facts, sampleAt: beganAt + facts.settings.liveness.stall_minutes * MINUTE };
    const judged = judgeProgress(facts, evidence, bot.now());
    return { ...facts, ...judged, stall: judged.stall && forPeople(bot, facts, judged.stall) };
  } catch {
    // A transcript that cannot be read must not take the watchdog down with it.
    return facts;
  }
}

/** The commands of the last sample that still run under the client. One that has detached itself is meant to stay. */
export function attachedCommands(bot: Bot, { session }: Facts): number[] {
  const all = listProcesses();
  const client = all.find(({ pid }) => pid === pidOf(session?.process ?? ""));
  const { commands } = samples.read(bot);
  return (client ? treeOf(client, all) : [])
    .filter((each) => commands.some(({ pid, startTicks }) => pid === each.pid && startTicks === each.startTicks))
    .map(({ pid }) => pid);
}

function gatherEvidence(bot: Bot, facts: Facts, beganAt: number): Evidence | undefined {
  const { session } = facts;
  if (!session?.transcript || !session.process || !isAlive(session)) return undefined;
  const { client, path } = session.transcript;
  const { activity, usage } = CLIENTS[client];
  const own = statIfPresent(path)?.isFile() ? readTrail(activity, path) : undefined;
  if (!own) return undefined;
  const subagents = usage.subagentFiles(path, beganAt).filter((file) => (statIfPresent(file)?.mtimeMs ?? 0) >= beganAt);
  const trails = [...subagents.flatMap((file) => readTrail(activity, file) ?? []), own];

  const now = bot.now();
  const span = sampleSpan(facts);
  const stored = samples.read(bot);
  const owner = { id: session.id, pid: pidOf(session.process) };
  const isQuiet = now - lastProgressAt(facts, { trails, commands: [] }) >= span;
  // A server that an earlier turn left running would otherwise hide every later stall.
  const running = isQuiet
    ? sampleCommands((pid) => activity.isCommand(pid, owner), now).filter(
        ({ startedAt }) => startedAt > beganAt - SECOND,
      )
    : [];
  const latest = {
    commands: lastWork(stored.commands, running, span),
    dialogAt: facts.agent?.state === "dialog" || facts.agent?.limit ? now : stored.dialogAt,
  };
  samples.write(bot, latest);
  return { trails, ...latest };
}

function forPeople(bot: Bot, { lock }: Facts, stall: Stall): Stall {
  const shown = (text: string | undefined) => text && oneLine(withoutSecrets(bot, text), 160);
  const cycle = lock?.progress?.serial;
  const items = readItems(bot).filter((item) => !item.parked && cycle !== undefined && item.cycle === cycle);
  return { ...stall, tool: shown(stall.tool), command: shown(stall.command), items: items.map(({ key }) => key) };
}
