import { alerts, logged, longestSilence, openOutages, pagerReader, unitLines, watchdogRuns } from "./evidence.js";
import { check, heading, say, until } from "./narrate.js";
import { stopped } from "./stop.js";

export async function tellStory(stage) {
  const { hasUnits } = stage.supervisor;
  const steps = {
    [hasUnits ? "Install the units" : "Render the units"]: hasUnits ? install : render,
    "The agent runs its loop": runCycles,
    "The loop stops, and a nudge revives it": revive,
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
  const commands = (await unitLines(bot)).filter((line) => /^ExecStart=.*\b(watchdog|nudge)\b/.test(line));
  say("", `\`infra install --dry-run\` needs no systemd. Its units would run:\n${commands.join("\n")}`);
  check(commands.length >= 2, "The units for the watchdog and the nudge are rendered.");
  await supervisor.start(bot);
}

async function runCycles({ bot, agent }) {
  say("operator", "starts the agent, sends it a message, and walks away");
  bot.message("Is the backup done?");
  agent.resume();
  await until("a cycle finds nothing new", () => logged(bot, "nothing-new") > 0);
  await agent.halt();
  check(logged(bot, "finished") === 1, "The message was handled once, and the next cycle found nothing new.");
}

async function revive({ bot, agent, supervisor, readPager }) {
  const { loop, liveness } = bot.settings;
  const cycles = logged(bot, "nothing-new");
  say("stand-in", "ends its turn and forgets to schedule the next");
  say("", `A nudge is due after ${seconds(liveness.nudge_minutes)} s of silence.`);
  await until("a nudge revives the loop", () => logged(bot, "nothing-new") > cycles);
  check(agent.prompts().at(-1) === loop.prompt, "The nudge sent loop.prompt word for word, and the loop runs again.");

  await watchdogRuns(2, bot, supervisor);
  if (longestSilence(bot) < seconds(liveness.watchdog_minutes) - 1) {
    check(alerts(bot) === 0, "The operator was not disturbed.");
  } else {
    say("", "This host is so busy that the silence grew into an outage.");
    readPager();
  }
}

async function getStuck({ bot, agent, supervisor, readPager }) {
  await agent.openDialog();
  const told = alerts(bot);
  say("stand-in", 'waits at a dialog: "Do you want to proceed?" A keystroke now could approve a command.');
  say(
    "",
    `The operator must hear of it after ${seconds(bot.settings.liveness.watchdog_minutes)} s of silence at most.`,
  );
  await watchdogRuns(1, bot, supervisor);
  const prompts = agent.prompts().length;
  await until("the operator is told", () => alerts(bot) > told);
  readPager();
  await until("the outage is recorded", () => openOutages(bot) > 0);
  await watchdogRuns(2, bot, supervisor);
  readPager();
  check(alerts(bot) === told + 1, "The outage is recorded. The watchdog ran twice more, and sent no second alert.");
  await type(bot, "nudge", 0);
  check(agent.prompts().length === prompts, "No nudge, timed or by hand, tried to type into the dialog.");
}

async function recover({ bot, agent, supervisor, readPager }) {
  const [told, cycles] = [alerts(bot), logged(bot, "nothing-new")];
  say("operator", "answers the dialog");
  agent.answerDialog();
  await until("a cycle runs", () => logged(bot, "nothing-new") > cycles);
  await until("the outage ends", () => openOutages(bot) === 0);
  await watchdogRuns(1, bot, supervisor);
  await agent.halt();
  readPager();
  await type(bot, "outage list", 0);
  check(alerts(bot) === told, "Cycles run again and the outage has ended, with no further alert.");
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
    `The bot ${name} is a new git repository: ${root}\nIts opsbot.json allows seconds where a real one allows an hour.`,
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

function seconds(minutes) {
  return Math.round(minutes * 60);
}
