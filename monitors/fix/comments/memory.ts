import { printable } from "../../../src/system/text.ts";
import type { AgentContext, AgentLike, ReviewComment, Sandbox } from "../contracts.ts";
import type { Loop } from "../loop.ts";

const FEEDBACK = /^\s*\/feedback(?::|\s|$)/;

/** The loop's agent for one sandbox: it is prepared on first use, and its memory joins every instruction. */
export async function briefedAgent(loop: Loop, sandbox: Sandbox): Promise<AgentLike> {
  const { agent } = loop.config;
  const memory = await readMemory(loop, sandbox);
  const lessons = memory && `\n\nReviewers of earlier fixes asked you to keep to this:\n\n${memory}`;
  let prepared: Promise<void> | undefined;
  const prepare = (context: AgentContext) => (prepared ??= Promise.resolve(agent.prepare(context)));
  return {
    prepare,
    async executeAgent(instructions, context) {
      await prepare(context);
      await agent.executeAgent(instructions + lessons, context);
    },
  };
}

/** Adds the comments that start with `/feedback` to the memory. */
export async function remember(loop: Loop, sandbox: Sandbox, comments: readonly ReviewComment[]): Promise<void> {
  const entries = comments
    .filter(({ body }) => FEEDBACK.test(body))
    .map((comment) => requestIn(comment).replaceAll("\n", "\n  "))
    .filter(Boolean);
  if (entries.length === 0) return;
  const memory = (await readMemory(loop, sandbox)) || `# Feedback for ${loop.slug}\n`;
  await sandbox.writeFile(pathOf(loop), `${[memory, ...entries].join("\n- ")}\n`);
}

export function requestIn({ body }: ReviewComment): string {
  return printable(body).replace(FEEDBACK, "").trim();
}

async function readMemory(loop: Loop, sandbox: Sandbox): Promise<string> {
  const { exitCode } = await sandbox.exec(["test", "-e", pathOf(loop)]);
  return exitCode === 0 ? (await sandbox.readFile(pathOf(loop))).trim() : "";
}

function pathOf({ slug }: Loop): string {
  return `.github/control-loop/memory-${slug}.md`;
}
