import coerce from "semver/functions/coerce.js";
import * as z from "zod/mini";
import { codeOf } from "../../system/fault.ts";
import { oneLine } from "../../system/text.ts";
import { call, type Server } from "./call.ts";
import { OLDEST } from "./version.ts";

const agent = z.object({
  pane_id: z.string(),
  terminal_id: z.string(),
  agent_status: z.string(),
  name: z.nullish(z.string()),
  launch_pending: z.nullish(z.boolean()),
  cwd: z.nullish(z.string()),
  foreground_cwd: z.nullish(z.string()),
});

export type Agent = z.output<typeof agent>;

export async function requireVersion(server: Server): Promise<void> {
  const { version } = await call(server, "ping", {}, z.object({ version: z.string() }));
  const release = coerce(version);
  if (release && release.compare(OLDEST) >= 0) return;
  throw new Error(
    `herdr at ${server.socket} is version ${oneLine(version, 40)}, but ${OLDEST} or later is needed: upgrade it and restart its server`,
  );
}

/** `target` is an agent's name or its pane's id. */
export async function getAgent(server: Server, target: string): Promise<Agent | undefined> {
  try {
    return (await call(server, "agent.get", { target }, z.object({ agent }))).agent;
  } catch (error) {
    if (codeOf(error) === "agent_not_found") return undefined;
    throw error;
  }
}

export async function listAgents(server: Server): Promise<Agent[]> {
  return (await call(server, "agent.list", {}, z.object({ agents: z.array(agent) }))).agents;
}

/** The visible screen with its styles. Reading further back would scroll the agent's own interface. */
export async function captureScreen(server: Server, target: string): Promise<string> {
  const params = { target, source: "visible", format: "ansi" };
  return (await call(server, "agent.read", params, z.object({ read: z.object({ text: z.string() }) }))).read.text;
}

/** Types and submits `text`, then waits up to `limit` for a turn to begin. */
export async function promptAgent(server: Server, target: string, text: string, limit: number): Promise<Agent> {
  const wait = { until: ["working", "blocked"], timeout_ms: limit };
  return (await call(server, "agent.prompt", { target, text, wait }, z.object({ agent }))).agent;
}

export async function pressKey(server: Server, target: string, key: "esc" | "ctrl+u"): Promise<void> {
  await call(server, "agent.send_keys", { target, keys: [key] }, z.object({}));
}

const newPane = z.object({ pane_id: z.string(), terminal_id: z.string() });

type NewPane = z.output<typeof newPane>;

export async function createWorkspace(
  server: Server,
  params: { cwd: string; label: string; env: Record<string, string> },
): Promise<NewPane> {
  return (await call(server, "workspace.create", { ...params, focus: false }, z.object({ root_pane: newPane })))
    .root_pane;
}

/** Types the client's command into a pane's shell. The reply does not wait for the client. */
export async function startAgent(
  server: Server,
  params: { name: string; kind: string; pane_id: string; args: readonly string[]; timeout_ms: number },
): Promise<void> {
  await call(server, "agent.start", params, z.object({}));
}

/** The pids of a pane's foreground processes. */
export async function foregroundPids(server: Server, pane: string): Promise<number[]> {
  const info = z.object({ foreground_processes: z.optional(z.array(z.object({ pid: z.number() }))) });
  const { process_info } = await call(server, "pane.process_info", { pane_id: pane }, z.object({ process_info: info }));
  return process_info.foreground_processes?.map(({ pid }) => pid) ?? [];
}

export async function closePane(server: Server, pane: string): Promise<void> {
  await call(server, "pane.close", { pane_id: pane }, z.object({}));
}
