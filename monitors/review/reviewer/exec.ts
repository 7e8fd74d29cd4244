import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type ClientName, type HeadlessRun, runHeadless, SECOND } from "../../../src/monitor-api.ts";
import { REVIEWING, type Settings } from "../settings.ts";
import { type Ask, type Question, smallModel } from "./model.ts";

interface ExecBackend {
  /** Whether the `api` backend reaches the same maker as this client. */
  isAnthropics: boolean;
  choices(
    job: Question["job"],
    model: string | undefined,
    settings: Settings,
  ): Pick<HeadlessRun, "program" | "timeout" | "model" | "effort">;
}

/** The `CLIENT_exec` backends. Each has settings of its own in this monitor. */
export const EXEC_BACKENDS: Record<ClientName, ExecBackend> = {
  claude: {
    isAnthropics: true,
    choices: (job, model, settings) => ({
      program: settings.claude_command,
      timeout: settings.timeout_seconds * SECOND,
      model: model ?? (job === "summary" ? (smallModel(settings) ?? "haiku") : undefined),
    }),
  },
  codex: {
    isAnthropics: false,
    choices: (job, model, settings) => ({
      program: settings.codex_command,
      timeout: settings.codex_exec_timeout * SECOND,
      model,
      effort: job === "review" ? settings.codex_reasoning_effort : "low",
    }),
  },
};

/** Asks through a client, on its own login. It starts in an empty folder, and knows only what the prompt says. */
export function askClient(client: ClientName, settings: Settings): Ask {
  return async ({ job, instructions, prompt }) => {
    const cwd = mkdtempSync(join(tmpdir(), "opsbot-review-"));
    const env = { ...settings.env, [REVIEWING]: "1" };
    try {
      // With no model named, the client takes the one that its user has set up, which their login is sure to have.
      const model = job === "review" ? settings.review_model : settings.summary_model;
      return await runHeadless(client, {
        ...EXEC_BACKENDS[client].choices(job, model, settings),
        cwd,
        env,
        instructions,
        prompt,
      });
    } finally {
      rmSync(cwd, { recursive: true, force: true });
    }
  };
}
