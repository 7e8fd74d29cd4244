import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Client, runHeadless, SECOND } from "../../../src/monitor-api.ts";
import { REVIEWING, type Settings } from "../settings.ts";
import { type Ask, gatewayModel, type Question } from "./model.ts";

/** Asks through a client, on its own login. It starts in an empty folder, and knows only what the prompt says. */
export function askClient(client: Client, settings: Settings): Ask {
  return async ({ job, instructions, prompt }) => {
    const cwd = mkdtempSync(join(tmpdir(), "opsbot-review-"));
    const env = { ...settings.env, [REVIEWING]: "1" };
    try {
      return await runHeadless(client, { ...choices(client, job, settings), cwd, env, instructions, prompt });
    } finally {
      rmSync(cwd, { recursive: true, force: true });
    }
  };
}

/** With no model named, the client takes the one that its user has set up, which their login is sure to have. */
function choices(client: Client, job: Question["job"], settings: Settings) {
  const model = job === "review" ? settings.review_model : settings.summary_model;
  if (client === "codex") {
    const effort = job === "review" ? settings.codex_reasoning_effort : "low";
    return { program: settings.codex_command, timeout: settings.codex_exec_timeout * SECOND, model, effort };
  }
  const cheap = job === "summary" ? (gatewayModel(settings) ?? "haiku") : undefined;
  return { program: settings.claude_command, timeout: settings.timeout_seconds * SECOND, model: model ?? cheap };
}
