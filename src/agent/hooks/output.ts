import { CLIENTS } from "../../clients/index.ts";
import type { Answer } from "./dispatch.ts";
import type { Hook } from "./input.ts";

/** The JSON that a client reads from a hook's stdout, or nothing. A denial is not in it: that goes by exit code. */
export function hookOutput({ client, input }: Hook, { context, allow, block, notice }: Answer): object | undefined {
  const permits = allow && CLIENTS[client].hooks.takesAllow;
  const specific = { additionalContext: context, permissionDecision: permits ? "allow" : undefined };
  const output = {
    ...(notice && { systemMessage: notice }),
    ...(block && { decision: "block", reason: block }),
    ...((context || permits) && { hookSpecificOutput: { hookEventName: input.hook_event_name, ...specific } }),
  };
  return Object.keys(output).length > 0 ? output : undefined;
}
