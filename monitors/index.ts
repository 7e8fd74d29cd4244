import type * as z from "zod/mini";
import type { Bot, BundledMonitor } from "../src/monitor-api.ts";
import { OPTIONS } from "./options.ts";
import { REVIEW_COMMANDS } from "./review/commands.ts";
import { TESTS_COMMANDS } from "./tests/commands.ts";

/** Gives `run` the type of the row's own options. */
const monitor = <Schema extends z.ZodMiniObject>(row: BundledMonitor<Schema>) => row;

export const MONITORS: BundledMonitor[] = [
  monitor({
    name: "files",
    summary: "Reports each new line in a file, and each new file in a folder",
    setup: 'Name what to watch in opsbot.json: "monitors": {"files": {"paths": ["/var/log/app.log"]}}',
    options: OPTIONS.files,
    run: async (bot, options) => (await import("./files/watch.ts")).watchFiles(bot, options),
  }),
  monitor({
    name: "chat",
    summary: "Reads the operator's commands and messages on Telegram, Slack, Discord and ntfy",
    setup: "It reads each service on which chat.operators names someone. To pair: channel add KIND --two-way",
    options: OPTIONS.chat,
    run: async (bot) => (await import("./chat/watch.ts")).watchChat(bot),
    doctor: async (bot) => (await import("./chat/doctor/index.ts")).chatVerdicts(bot),
  }),
  monitor({
    name: "http",
    summary: "Reports URLs that go down or come back, and certificates that are about to expire",
    span: "1m",
    setup: 'Name what to check in opsbot.json: "monitors": {"http": {"urls": ["https://example.com/health"]}}',
    options: OPTIONS.http,
    run: async (bot, options) => (await import("./http/probe.ts")).probeUrls(bot, options),
  }),
  monitor({
    name: "disk",
    summary: "Tells the operator when a disk runs low on space or inodes",
    span: "5m",
    options: OPTIONS.disk,
    run: async (bot, options) => (await import("./disk/probe.ts")).probeDisks(bot, options),
  }),
  monitor({
    name: "deadman",
    summary: "Ping a Healthchecks-style URL, so that a dead host or channel is noticed",
    span: "5m",
    setup: "Put the ping URL in the bot's secrets file as DEADMAN_URL=…, and try it with: monitor run deadman",
    options: OPTIONS.deadman,
    run: async (bot, options) => (await import("./deadman/run.ts")).report(bot, options),
  }),
  monitor({
    name: "metrics",
    summary: "Write the bot's metrics for node_exporter's textfile collector",
    span: "1m",
    setup: "Set monitors.metrics.directory to the collector's folder, and let this user write there.",
    options: OPTIONS.metrics,
    run: async (bot, options) => (await import("./metrics/run.ts")).writeMetrics(bot, options.directory),
  }),
  monitor({
    name: "tests",
    summary: "Runs the project's tests after each edit, and reports regressions",
    options: OPTIONS.tests,
    run: async (bot) => (await import("./tests/watch/in-bot.ts")).watchBot(bot),
    commands: TESTS_COMMANDS,
    added: async (repo) => (await import("./tests/agent/install.ts")).addToBot(repo),
    removed: async (repo) => (await import("./tests/agent/install.ts")).removeFromBot(repo),
    hook: async (event) => (await import("./tests/agent/hook.ts")).answerHook(event),
    pack: async (bot) => (await import("./tests/agent/pack.ts")).packSections(await projectOf(bot)),
    holdsPush: async (bot) => (await import("./tests/agent/protect.ts")).pushHold(await projectOf(bot)),
  }),
  monitor({
    name: "review",
    summary: "Has a second model review the agent's session, and the agent answer its findings",
    span: "5m",
    options: OPTIONS.review,
    run: async (bot) => {
      const place = await (await import("./review/store/place.ts")).openPlace(bot.root, bot.now);
      return (await import("./review/bot.ts")).reportToBot(place);
    },
    commands: REVIEW_COMMANDS,
    added: async (repo) => (await import("./review/agent/install.ts")).addToBot(repo),
    removed: async (repo) => (await import("./review/agent/install.ts")).removeFromBot(repo),
    hook: async (event) => (await import("./review/agent/hook.ts")).answerHook(event),
  }),
  monitor({
    name: "fix",
    summary: "Runs a control loop, which has an agent fix one kind of fault in a pull request",
    span: "1h",
    timeoutSeconds: 3600,
    options: OPTIONS.fix,
    added: async (repo) => (await import("./fix/bot/scaffold.ts")).scaffold(repo),
    run: async (bot, options) => (await import("./fix/probe.ts")).probeLoop(bot, options),
  }),
];

async function projectOf(bot: Bot) {
  return (await import("./tests/project.ts")).openProject(bot.root, bot.now, { bot });
}
