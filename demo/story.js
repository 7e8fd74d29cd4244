import { alerts, checks, logged, openOutages, pagerReader, unitLines, watchdogRuns } from "./evidence.js";
import { check, heading, say, until } from "./narrate.js";
import { stopped } from "./stop.js";

export async function tellStory(stage) {
  const { hasUnits } = stage.supervisor;
  const steps = {
    [hasUnits ? "Install the units" : "Render the units"]: hasUnits ? install : render,
    ...(hasUnits
      ? { "There is no work, so the agent sleeps": sleep, "A message wakes it": wake }
      : { "The agent runs a cycle": runCycle, "The loop stops, and a nudge revives it": revive }),
    "The agent is stuck, and the operator is told once": getStuck,
    Recovery: recover,
    "A settings change is caught": hasUnits ? catchDrift : catchDriftWithoutUnits,
  };
  const readPager = pagerReader(stage.bot);
  for (const [index, [title, step]] of Object.entries(steps).entries()) {
    stopped.throwIfAborted();
    heading(`${index + 1}. ${title}`);
    await step({ ...stage, readPager });
  }
}

async function install({ bot, supervisor }) {
  introduce(bot);
  await supervisor.start(bot);
  await type(bot, "infra install", 0);
  const { units, ok } = JSON.parse((await bot.cli("infra status --json")).stdout);
  check(ok && units.length > 0, `systemd has ${units.length} units of this bot, all current.`);
}

async function render({ bot, supervisor }) {
  introduce(bot);
  const commands = (await unitLines(bot)).filter((line) => /^ExecStart=.*\b(check|watchdog|nudge)\b/.test(line));
  say("", `\`infra install --dry-run\` needs no systemd. Its units would run:\n${commands.join("\n")}`);
  check(commands.length >= 3, "The units for the check, the watchdog and the nudge are rendered.");
  await supervisor.start(bot);
}

async function sleep({ bot, agent }) {
  say("operator", "starts the agent, and walks away");
  agent.beginTurn();
  await agent.turnEnds();
  await until("the first check has run", () => checks(bot).length > 0);
  await agent.turnEnds();
  const [prompts, first] = [agent.prompts().length, checks(bot).length];
  for (let index = first; index < first + 3; index++) {
    await until("the inputs are checked again", () => checks(bot).length > index);
    const { outcome, failed } = checks(bot)[index];
    say("check", `reads the chat: ${outcome}`);
    if (failed.length > 0) throw new Error(`The check could not read ${failed.join(", ")}.`);
  }
  const { output } = await bot.cli("status");
  say("operator", `$ opsbot-core status\n${output}`);
  check(
    agent.prompts().length === prompts && output.includes("asleep"),
    "Three checks found nothing, and prompted nobody. A real agent would have spent no tokens.",
  );
}

async function wake({ bot, agent }) {
  const prompts = agent.prompts().length;
  send(bot, "Is the backup done?");
  await until("the message is handled", () => logged(bot, "finished") > 0);
  await agent.turnEnds();
  const seen = checks(bot).length;
  await until("the inputs are checked again", () => checks(bot).length > seen);
  check(
    agent.prompts().length === prompts + 1 && logged(bot, "finished") === 1,
    "The next check found it. That made one prompt and one cycle, and the agent sleeps again.",
  );
  check(alerts(bot) === 0, "The operator was not disturbed.");
}

async function runCycle({ bot, agent }) {
  send(bot, "Is the backup done?");
  say("operator", "starts the agent, and walks away");
  agent.beginTurn();
  await agent.turnEnds();
  check(logged(bot, "finished") === 1, "The message was handled once.");
}

async function revive({ bot, agent }) {
  say("stand-in", "ends its turn and forgets to schedule the next");
  await until("a nudge revives the loop", () => logged(bot, "nothing-new") > 0);
  await agent.turnEnds();
  check(agent.prompts().at(-1) === bot.settings.loop.prompt, "The nudge sent loop.prompt, and the loop runs again.");
}

async function getStuck({ bot, agent, supervisor, readPager }) {
  await agent.openDialog();
  const prompts = agent.prompts().length;
  say("stand-in", 'waits at a dialog: "Do you want to proceed?" A keystroke now could approve a command.');
  send(bot, "Please restart the mail server.");
  await until("the operator is told", () => alerts(bot) > 0);
  readPager();
  await until("the outage is recorded", () => openOutages(bot) > 0);
  await watchdogRuns(2, bot, supervisor);
  readPager();
  check(alerts(bot) === 1, "The outage is recorded. The watchdog ran twice more, and sent no second alert.");
  await type(bot, "nudge", 0);
  check(agent.prompts().length === prompts, "No nudge, timed or by hand, tried to type into the dialog.");
}

async function recover({ bot, agent, supervisor, readPager }) {
  say("operator", "answers the dialog");
  agent.answerDialog();
  await until("the waiting message is handled", () => logged(bot, "finished") > 1);
  await until("the outage ends", () => openOutages(bot) === 0);
  await watchdogRuns(1, bot, supervisor);
  await agent.turnEnds();
  readPager();
  await type(bot, "outage list", 0);
  check(alerts(bot) === 1, "The message that waited is handled, and the outage has ended with no further alert.");
}

async function catchDrift({ bot }) {
  await changeSettings(bot);
  const status = await type(bot, "infra status", 1);
  check(/^stale .*\.timer/m.test(status), "infra status names the stale timers, and exits 1.");
  await type(bot, "infra install", 0);
  check((await bot.cli("infra status")).code === 0, "After another install, every unit is current.");
}

async function catchDriftWithoutUnits({ bot }) {
  const before = await unitLines(bot);
  await changeSettings(bot);
  await type(bot, "infra status", 2);
  const changed = new Set((await unitLines(bot)).filter((line) => !before.includes(line)));
  say(
    "",
    `So the demo compares two dry runs of \`infra install\` instead. New in the units:\n${[...changed].join("\n")}`,
  );
  check(changed.size > 0, "The change reaches the units, and infra status exits 2 because it cannot tell.");
}

function introduce({ name, root }) {
  say(
    "",
    `The bot ${name} is a new git repository: ${root}\nIts opsbot.json allows seconds where a real one allows minutes.`,
  );
}

async function changeSettings(bot) {
  const { liveness } = bot.settings;
  const before = liveness.interval_minutes;
  liveness.interval_minutes = 5;
  await bot.commitSettings();
  say("operator", `changes liveness.interval_minutes from ${before} to ${liveness.interval_minutes}, and commits`);
}

/** Runs a command as the operator, shows it, and returns what it printed. */
async function type(bot, words, expected) {
  stopped.throwIfAborted();
  const { code, output } = await bot.cli(words);
  say("operator", `$ opsbot-core ${words}\n${output}`);
  if (code !== expected) throw new Error(`${words} exited ${code}, not ${expected}.`);
  return output;
}

function send(bot, text) {
  bot.message(text);
  say("operator", `writes in the chat: "${text}"`);
}
