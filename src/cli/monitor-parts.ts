// What the bundled monitors add to the core's own work. The core names none of them, so it is handed these.
import { MONITORS } from "../../monitors/index.ts";
import type { Handler } from "../agent/hooks/dispatch.ts";
import type { Section } from "../agent/reground/budget.ts";
import type { Bot } from "../state/bot/open.ts";
import { messageOf } from "../system/fault.ts";
import { oneLine } from "../system/text.ts";
import { type Check, checking } from "../system/verdict.ts";

export const commands = MONITORS.flatMap((monitor) => monitor.commands ?? []);

export function monitorHandlers(members: readonly string[]): Handler[] {
  return MONITORS.flatMap(({ name, hook }) => (hook && members.includes(name) ? [hook] : []));
}

export async function monitorSections(bot: Bot): Promise<Section[]> {
  const sections = MONITORS.map(
    async (monitor) =>
      (await monitor
        .pack?.(bot)
        .catch((error) => [{ title: monitor.name, lines: [`could not be read: ${oneLine(messageOf(error))}`] }])) ?? [],
  );
  return (await Promise.all(sections)).flat();
}

export async function monitorChecks(bot: Bot): Promise<Check[]> {
  const checks = MONITORS.map((monitor) => checking(monitor.name, async () => (await monitor.doctor?.(bot)) ?? []));
  return (await Promise.all(checks)).flat();
}

/** Why the push must wait. A monitor that throws is ignored, so that its fault cannot keep the logs off the remote. */
export async function monitorsHoldPush(bot: Bot): Promise<string | undefined> {
  const reasons = await Promise.all(MONITORS.map(async (monitor) => monitor.holdsPush?.(bot).catch(() => undefined)));
  return reasons.filter(Boolean).join("; ") || undefined;
}
