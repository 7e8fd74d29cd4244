import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { makeBot } from "./bot.js";
import { heading, say } from "./narrate.js";
import { startStandIn } from "./stand-in.js";
import { exitCode, fail, stopped } from "./stop.js";
import { tellStory } from "./story.js";

/** Sets the stage, tells the story, and clears the stage however that ends. */
export async function perform(supervisor) {
  heading("opsbot-core: an agent sleeps, wakes for work and gets stuck, in under a minute");
  console.log(supervisor.introduction);
  console.log("Agent: a stand-in. It is a script behind a fake herdr, with no model. Its cycles are real.");

  let scratch, bot, agent;
  try {
    scratch = realpathSync(mkdtempSync(join(tmpdir(), "opsbot-demo-")));
    bot = await makeBot(scratch, supervisor.runtimeFolder);
    agent = await startStandIn(bot);
    await tellStory({ bot, agent, supervisor });
  } catch (error) {
    fail(error);
  }

  heading(stopped.reason?.signal ? "Interrupted: cleaning up" : "Cleaning up");
  try {
    await agent?.close();
    if (bot) await supervisor.stop(bot);
    // Not reached while units remain, since it takes the checkout to uninstall them.
    if (scratch) rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
    say("ok", "Nothing of the bot is left.");
  } catch (error) {
    if (stopped.aborted) say("FAILED", error.message);
    fail(error);
  }

  if (!stopped.aborted) heading("Every step passed. README.md shows how to supervise a bot of your own.");
  else if (!stopped.reason.signal) say("FAILED", stopped.reason.message);
  process.exitCode = exitCode();
}
