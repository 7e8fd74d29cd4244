import { startFakeHerdr } from "../test/support/fake-herdr.js";
import { say } from "./narrate.js";
import { fail } from "./stop.js";

const EXIT = { done: 0, new: 10, wait: 30 };

/**
 * A script in the place of a coding agent, in a pane of a fake herdr. It does what an agent is told to do: run a cycle,
 * sleep for as long as that says, and run the next. The cycles are real.
 */
export async function startStandIn(bot) {
  const herdr = await startFakeHerdr(bot.socket, { onPrompt });
  const pane = herdr.addAgent({ name: bot.name, cwd: bot.root });
  let turns = Promise.resolve();
  let alarm;
  let halted = true;
  let atDialog = false;

  function onPrompt(text) {
    say("stand-in", `is prompted through herdr: "${text}"`);
    // A prompt that was on its way when the dialog opened does not close it.
    if (atDialog) pane.status = "blocked";
    else resume();
  }

  function resume() {
    halted = false;
    turns = turns.then(turn).catch(fail);
  }

  async function turn() {
    clearTimeout(alarm);
    pane.status = "working";
    const seconds = await cycle(bot);
    pane.status = "idle";
    if (!halted) alarm = setTimeout(resume, seconds * 1000);
  }

  /** Lets the turn in hand finish, and schedules no other. */
  async function halt() {
    halted = true;
    clearTimeout(alarm);
    await turns;
  }

  return {
    /** Every prompt that herdr was asked to type, even one that it refused. */
    prompts: () => herdr.requests.filter(({ method }) => method === "agent.prompt").map(({ params }) => params.text),
    resume,
    halt,
    async openDialog() {
      atDialog = true;
      await halt();
      pane.status = "blocked";
    },
    answerDialog() {
      atDialog = false;
      resume();
    },
    async close() {
      await herdr.close();
      await halt();
    },
  };
}

/** Returns the seconds until the next one. */
async function cycle(bot) {
  let last = await command(bot, "cycle begin", Object.values(EXIT));
  if (last.code === EXIT.new) last = await command(bot, "cycle end --records 1", [EXIT.done]);
  const next = /\bnext (\d+) .*$/.exec(last.stdout.trimEnd());
  if (!next) throw new Error("The cycle did not say when to run the next.");
  return Number(next[1]);
}

async function command(bot, words, expected) {
  const result = await bot.cli(words);
  say("stand-in", `$ opsbot-core ${words}\n${result.output}`);
  if (!expected.includes(result.code)) throw new Error(`${words} exited ${result.code}.`);
  return result;
}
