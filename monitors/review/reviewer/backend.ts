import { CLIENT_NAMES, type ClientName, Fault } from "../../../src/monitor-api.ts";
import type { Backend } from "../review.ts";
import type { Settings } from "../settings.ts";
import { askApi } from "./api.ts";
import { askClient, EXEC_BACKENDS } from "./exec.ts";
import { REVIEWER, repairPrompt, reviewPrompt, SUMMARISER, summaryPrompt } from "./instructions.ts";
import { type Ask, addUsage } from "./model.ts";
import { readOpinion } from "./opinion.ts";

export async function backendFor(settings: Settings, client: ClientName): Promise<Backend> {
  const name = backendName(settings, client);
  const through = CLIENT_NAMES.find((each) => name === `${each}_exec`);
  const ask = through ? askClient(through, settings) : await askApi(settings);
  return { name, summarise: (request) => summarise(ask, request), review: (request) => review(ask, request) };
}

/** Unless the user chose, a session goes only to the maker of its own client, who has seen it already. */
function backendName({ backend, adapter, anthropic }: Settings, client: ClientName): Backend["name"] {
  if (backend) return backend;
  const own = adapter ?? client;
  return EXEC_BACKENDS[own].isAnthropics && (anthropic.apiKey || anthropic.authToken) ? "api" : `${own}_exec`;
}

async function summarise(ask: Ask, { summary, turns }: Parameters<Backend["summarise"]>[0]) {
  const { text, usage } = await ask({
    job: "summary",
    instructions: SUMMARISER,
    prompt: summaryPrompt(summary, turns),
  });
  if (!text.trim()) throw new Fault("unusable", "The model gave an empty summary of the older turns.");
  return { summary: text.trim(), usage };
}

async function review(ask: Ask, { context, root, open, number, redact }: Parameters<Backend["review"]>[0]) {
  const prompt = reviewPrompt(context, open);
  const first = await ask({ job: "review", instructions: REVIEWER, prompt, project: { root, redact } });
  const read = readOpinion(first.text, { open, number, redact });
  if ("opinion" in read) return { opinion: read.opinion, model: first.model, usage: first.usage };

  const repair = repairPrompt(prompt, redact(first.text), read.problem);
  const second = await ask({ job: "review", instructions: REVIEWER, prompt: repair });
  const reread = readOpinion(second.text, { open, number, redact });
  if ("problem" in reread) throw new Fault("unusable", `The reviewer twice gave no valid answer: ${reread.problem}.`);
  return { opinion: reread.opinion, model: second.model, usage: addUsage(first.usage, second.usage) };
}
