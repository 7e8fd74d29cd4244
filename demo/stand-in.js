import { startFakeHerdr } from "../test/support/fake-herdr.js";
import { say } from "./narrate.js";
import { fail } from "./stop.js";

const EXIT = { done: 0, new: 10, wait: 30 };

/**
 * A script in the place of a coding agent, in a pane of a fake herdr. It does what an agent is told to do: run one
 * cycle for each prompt, and schedule nothing. The cycles are real.
 */
export async function startStandIn(bot) {
  const herdr = await startFakeHerdr(bot.socket, { onPrompt });
  const pane = herdr.addAgent({ name: bot.name, cwd: bot.root });
  let turns = Promise.resolve();
  let atDialog = false;

  function onPrompt(text) {
    say("stand-in", `is prompted through herdr: "${text}"`);
    // A prompt that was on its way when the dialog opened does not close it.
    if (atDialog) pane.status = "blocked";
    else beginTurn();
  }

  function beginTurn() {
    turns = turns.then(turn).catch(fail);
  }

  async function turn() {
    pane.status = "working";
    await cycle(bot);
    pane.status = "idle";
  }

  return {
    /** Every prompt that herdr was asked to type, even one that it refused. */
    prompts: () => herdr.requests.filter(({ method }) => method === "agent.prompt").map(({ params }) => params.text),
    beginTurn,
    turnEnds: () => turns,
    async openDialog() {
      atDialog = true;
      await turns;
      pane.status = "blocked";
    },
    answerDialog() {
      atDialog = false;
      pane.status = "idle";
    },
    async close() {
      await herdr.close();
      await turns;
    },
  };
}

async function cycle(bot) {
  const { code } = await command(bot, "cycle begin", Object.values(EXIT));
  if (code === EXIT.new) await command(bot, "cycle end --records 1", [EXIT.done]);
}

async function command(bot, words, expected) {
  const result = await bot.cli(words);
  say("stand-in", `$ opsbot-core ${words}\n${result.output}`);
  if (!expected.includes(result.code)) throw new Error(`${words} exited ${result.code}.`);
  return result;
}
