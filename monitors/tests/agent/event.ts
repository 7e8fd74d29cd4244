import * as z from "zod/mini";
import {
  type Call,
  Fault,
  messageOf,
  parseJson,
  type Reply,
  readOfferedInput,
  SECOND,
} from "../../../src/monitor-api.ts";
import { readBoard } from "../board/read.ts";
import { statusLine } from "../board/words.ts";
import { openProject } from "../project.ts";
import type { Project } from "../results.ts";
import { answerTurn } from "./turn.ts";

const schema = z.object({
  hook_event_name: z.enum(["SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop", "SessionEnd"]),
  session_id: z.string().check(z.minLength(1)),
  pid: z.optional(z.int().check(z.positive())),
  tool_name: z.optional(z.string()),
  tool_input: z.catch(z.optional(z.record(z.string(), z.unknown())), undefined),
  settle: z.optional(z.boolean()),
});

/** `tests event`: the hooks' own handler, for a client that has plugins in their place. */
export async function eventReply({ folder, now }: Call): Promise<Reply> {
  const parsed = schema.safeParse(parseJson(await readOfferedInput(16 << 20, 3 * SECOND)));
  if (!parsed.success) {
    const key = parsed.error.issues[0]?.path[0];
    const cause = key ? `The event's ${String(key)} is missing or wrong.` : "No event was given.";
    const example = '{"hook_event_name":"Stop","session_id":"1"}';
    throw new Fault("unusable", `${cause} Send one JSON object on stdin, such as ${example}`);
  }
  const { hook_event_name: event, session_id: session, ...rest } = parsed.data;
  const project = await openProject(folder, now);
  const answer = await answerTurn(project, {
    ...rest,
    event,
    session,
    listener: session,
    mute: event === "PreToolUse",
    isDuplicate: () => false,
  });
  const json = { ...answer, status: statusOf(project) };
  const texts = Object.values(json).filter((part) => typeof part === "string");
  return { text: [...new Set(texts)].join("\n"), json };
}

function statusOf(project: Project): string {
  try {
    return statusLine(readBoard(project));
  } catch (error) {
    return `tests: ${messageOf(error)}`;
  }
}
