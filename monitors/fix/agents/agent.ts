import type { AgentContext, AgentLike } from "../contracts.ts";

/** A coding agent that works in a sandbox. Subclass it to use another client. */
export abstract class Agent implements AgentLike {
  /** Once for each sandbox, before the first instructions. */
  async prepare(_context: AgentContext): Promise<void> {}

  /** Changes the clone's files as instructed. Throws if the client fails. */
  abstract executeAgent(instructions: string, context: AgentContext): Promise<void>;
}

export interface AgentOptions {
  /** By default the client's own variable, or else the user's login. */
  apiKey?: string | undefined;
  model?: string | undefined;
  /** For one set of instructions. Half an hour by default. */
  timeoutSec?: number | undefined;
}
