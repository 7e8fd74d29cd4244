import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { until } from "../../test/support/until.ts";
import { delays, type Findings, type Host } from "./host.ts";

const SAMPLES = 15;

/** From a line appended to a log until the runtime has the prompt, with the `files` monitor as its unit. */
export async function wakeDelay(host: Host): Promise<Findings> {
  const log = join(host.bot.scratch, "app.log");
  appendFileSync(log, "");
  await host.cli("monitor add files");
  await host.install({ monitors: { files: { paths: [log] } } });

  const prompts: number[] = [];
  host.herdr.onPrompt = () => prompts.push(performance.now());
  const samples: number[] = [];
  for (let round = 0; round < SAMPLES; round++) {
    const appended = performance.now();
    appendFileSync(log, `line ${round}\n`);
    samples.push((await until("the agent is prompted", () => prompts[round])) - appended);
    await host.cli("cycle begin", 10);
    await host.cli("cycle end --records 0");
    host.agent.status = "idle";
    await host.settle();
    // The watcher reads the settings again after the cycle's commit.
    await sleep(200);
  }
  const what = "Line in a watched file to prompt";
  return { rows: [{ what, ours: delays(samples) }], notes: [] };
}
