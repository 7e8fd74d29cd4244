import type { Answer } from "./dispatch.ts";
import type { Hook } from "./input.ts";

/** The JSON that a client reads from a hook's stdout, or nothing. A denial is not in it: that goes by exit code. */
export function hookOutput({ client, input }: Hook, { context, allow, block, notice }: Answer): object | undefined {
  // Codex has no permission prompt for a command that only reads.
  const permits = allow && client === "claude";
  const specific = { additionalContext: context, permissionDecision: permits ? "allow" : undefined };
  const output = {
    ...(notice && { systemMessage: notice }),
    ...(block && { decision: "block", reason: block }),
    ...((context || permits) && { hookSpecificOutput: { hookEventName: input.hook_event_name, ...specific } }),
  };
  return Object.keys(output).length > 0 ? output : undefined;
}
