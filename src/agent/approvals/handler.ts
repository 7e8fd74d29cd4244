import type { Handler } from "../hooks/dispatch.ts";

/** Passes on the permission requests of the loop's session and its subagents. With no answer, the client asks as usual. */
export const approvalHandler: Handler = async ({ bot, role, ...hook }) => {
  const { approvals } = bot?.settings ?? {};
  if (hook.input.hook_event_name !== "PermissionRequest" || role !== "loop" || !bot || !approvals) return undefined;
  return { permission: await (await import("./ask.ts")).askOperator(bot, hook, approvals) };
};
