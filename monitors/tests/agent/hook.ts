import { type Answer, ancestorClient, claimEvent, type HookEvent, pidOf } from "../../../src/monitor-api.ts";
import { openProject } from "../project.ts";
import { answerTurn } from "./turn.ts";

/** Answers a hook of a client. */
export async function answerHook({ client, input, pid, scope, folder, repo, bot, role }: HookEvent): Promise<Answer> {
  const project = await openProject(folder, repo?.now ?? Date.now, { repo, bot });
  const session = input.session_id ?? "";
  const ancestor = ancestorClient(client);
  return answerTurn(project, {
    event: input.hook_event_name ?? "",
    session,
    listener: input.agent_id ? `${session} ${input.agent_id}` : session,
    pid: ancestor ? pidOf(ancestor) : Number(pid) || undefined,
    visitor: role === "visitor",
    compacted: input.source === "compact",
    replaced: input.reason === "clear" || input.reason === "resume",
    tool_name: input.tool_name,
    tool_input: input.tool_input,
    isDuplicate: () => !claimEvent(project, input, scope),
  });
}
