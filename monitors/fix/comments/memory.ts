import { printable } from "../../../src/monitor-api.ts";
import type { AgentContext, AgentPlace, BriefedAgent, ReviewComment, Sandbox } from "../contracts.ts";
import type { Loop } from "../loop.ts";
import { isOwn, markerIn } from "../run/marker.ts";
import { byWriters } from "./writers.ts";

const FEEDBACK = /^\s*\/feedback(?::|\s|$)/;

/** The loop's agent for a clone of `branch`: it is prepared on first use, and its memory joins every instruction. */
export function briefedAgent(loop: Loop, sandbox: Sandbox, branch: string): BriefedAgent {
  const { agent } = loop.config;
  let lessons: Promise<string> | undefined;
  let prepared: Promise<void> | undefined;
  const prepare = (place: AgentPlace) => (prepared ??= Promise.resolve(agent.prepare?.(contextOf(place))));
  return {
    prepare,
    async executeAgent(instructions, place) {
      const told = instructions + (await (lessons ??= lessonsFor(loop, sandbox, branch)));
      await prepare(place);
      await agent.executeAgent(told, contextOf(place));
    },
  };
}

export function contextOf(place: AgentPlace): AgentContext {
  const { sandbox } = place;
  return { exec: sandbox.exec.bind(sandbox), writeFile: sandbox.writeFile.bind(sandbox), ...place };
}

async function lessonsFor(loop: Loop, sandbox: Sandbox, branch: string): Promise<string> {
  const memory = [await readMemory(loop, sandbox), ...(await unmerged(loop, branch))].join("\n- ").trim();
  return memory && `\n\nReviewers of earlier fixes asked you to keep to this:\n\n${memory}`;
}

/** Adds the comments that start with `/feedback` to the memory. */
export async function remember(loop: Loop, sandbox: Sandbox, comments: readonly ReviewComment[]): Promise<void> {
  const entries = comments.filter(isFeedback).map(entryFor);
  if (entries.length === 0) return;
  const memory = (await readMemory(loop, sandbox)) || `# Feedback for ${loop.slug}\n`;
  await sandbox.writeFile(pathOf(loop), `${[memory, ...entries].join("\n- ")}\n`);
}

export function requestIn({ body }: ReviewComment): string {
  return printable(body).replace(FEEDBACK, "").trim();
}

/** The entries that wait on the loop's other open pull requests. Their comments are cheaper to read than their branches. */
async function unmerged(loop: Loop, branch: string): Promise<string[]> {
  const { git } = loop.config;
  const feedback: ReviewComment[] = [];
  for (const pr of await git.listPullRequests(loop.slug, "open")) {
    const handled = markerIn(pr.body, loop.slug).comments;
    if (handled.length === 0 || pr.branch === branch || !isOwn(loop, pr)) continue;
    feedback.push(
      ...(await git.listComments(pr.number)).filter((each) => handled.includes(each.id) && isFeedback(each)),
    );
  }
  return (await byWriters(loop, feedback)).map(entryFor);
}

function isFeedback(comment: ReviewComment): boolean {
  return FEEDBACK.test(comment.body) && requestIn(comment) !== "";
}

function entryFor(comment: ReviewComment): string {
  return requestIn(comment).replaceAll("\n", "\n  ");
}

async function readMemory(loop: Loop, sandbox: Sandbox): Promise<string> {
  const { exitCode } = await sandbox.exec(["test", "-e", pathOf(loop)]);
  return exitCode === 0 ? (await sandbox.readFile(pathOf(loop))).trim() : "";
}

function pathOf({ slug }: Loop): string {
  return `.github/control-loop/memory-${slug}.md`;
}
