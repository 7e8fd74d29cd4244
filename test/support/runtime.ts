import { tmuxRuntime } from "../../src/runtime/tmux/adapter.ts";
import { settingsSchema } from "../../src/settings/schema.ts";
import { installation } from "../../src/state/installation.ts";
import { until } from "./until.ts";

export const PATIENT = { look: 40_000, turn: 60_000, launch: 60_000 };

/** A bot from `makeBot` as the adapters take it. The installation record leads them to its own server and PATH. */
export function openedBot(made) {
  const settings = settingsSchema.parse(JSON.parse(made.read("opsbot.json")));
  const [gitDir, stateDir] = [made.path(".git"), made.path(".git/opsbot")];
  const bot = { root: made.root, gitDir, stateDir, now: Date.now, readOnly: false, settings };
  installation.write(bot, { at: 0, environment: made.env });
  return bot;
}

/** The bot's tmux adapter, with `reaches(state)` to wait for a sighting. */
export function tmuxAdapter(made, deadlines = {}) {
  const runtime = tmuxRuntime(openedBot(made), { ...PATIENT, ...deadlines });
  const reaches = (state, detail = /./) =>
    until(`the agent is ${state}`, async () => {
      const seen = await runtime.look();
      if (seen.state === state && detail.test(seen.detail)) return seen;
      throw new Error(`It is ${seen.state}: ${seen.detail}`);
    });
  return { ...runtime, reaches };
}
