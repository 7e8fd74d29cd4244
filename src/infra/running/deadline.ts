import { basename, dirname } from "node:path";
import type { Bot } from "../../state/bot/open.ts";
import { flagPath, type Job, requestRun } from "../../state/flags.ts";
import { messageOf } from "../../system/fault.ts";
import { systemctl } from "../../system/systemd/systemctl.ts";
import { MINUTE } from "../../system/time.ts";
import { createTransient, type Transient, transientsOf } from "./transient.ts";

/**
 * Has the job run at the wall-clock time `at`, in place of its earlier deadline; undefined only drops that one.
 * It starts no process when nothing changes. Gives the error, and never throws.
 */
export function armDeadline(bot: Bot, job: Job, at: number | undefined): string | undefined {
  if (bot.readOnly) return undefined;
  try {
    const purpose = `${job}-deadline`;
    const timers = transientsOf([bot.root]).filter(({ name }) => new RegExp(`-${purpose}-\\w+\\.timer$`).test(name));
    const calendar = at !== undefined && at > Date.now() ? calendarTime(at) : undefined;
    const kept = timers.find((timer) => at !== undefined && isCloseEnough(bot, timer, at));
    const error = calendar && !kept ? createTimer(bot, job, purpose, calendar) : undefined;
    // A timer never fires for a time that had passed when it started, so the clock is read again after arming.
    if (at !== undefined && at <= Date.now()) requestRun(bot, job);
    // Where the new timer failed, the old one is a chance to try again.
    if (error) return error;
    const earlier = timers.filter((timer) => timer !== kept && timer.loaded).map(({ name }) => name);
    if (earlier.length > 0) systemctl(["stop", "--", ...earlier]);
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}

/**
 * A timer that is a little early will do, since the run that it starts arms the exact one. Each turn of a healthy loop
 * moves its deadlines by seconds, and none of them is ever reached.
 */
function isCloseEnough({ settings }: Bot, { text, loaded }: Transient, at: number): boolean {
  const firesAt = Date.parse(/^OnCalendar=(.*)$/m.exec(text)?.[1] ?? "");
  const early = Math.ceil(at) - firesAt;
  return loaded && firesAt > Date.now() && early >= 0 && early <= (settings.liveness.grace_minutes * MINUTE) / 2;
}

/** A calendar timer, because a countdown stands still during a suspend and starts over at a daemon-reload. */
function createTimer(bot: Bot, job: Job, purpose: string, calendar: string): string | undefined {
  const flag = flagPath(bot, job);
  const options = [
    `--on-calendar=${calendar}`,
    "--timer-property=AccuracySec=10ms",
    "--timer-property=RemainAfterElapse=no",
    // systemd 252 garbles a `$` in a transient unit's command at a daemon-reload, so the path stays out of it.
    `--working-directory=${dirname(flag)}`,
  ];
  return createTransient(bot, purpose, options, ["/bin/sh", "-c", `: >>${basename(flag)}`]);
}

function calendarTime(at: number): string {
  return new Date(Math.ceil(at)).toISOString().replace("T", " ").replace("Z", " UTC");
}
