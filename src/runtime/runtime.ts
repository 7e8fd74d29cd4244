import type { LimitScreen } from "../clients/client.ts";
import type { ClientName } from "../settings/names.ts";
import type { Bot } from "../state/bot/open.ts";

/** What a look at the agent showed. Only `idle` may be typed into. */
export type AgentState =
  /** At an empty prompt, with no turn running. Background tasks may be. */
  | "idle"
  | "working"
  /** Starting, or being resumed. */
  | "launching"
  /** At a permission prompt, a question or a menu. */
  | "dialog"
  /** Unsent text is in the input box. */
  | "draft"
  /** Something is there, but we cannot tell what it is doing, or which agent is ours. */
  | "unknown"
  /** The runtime answered, and certainly has no such agent. */
  | "gone"
  /** The runtime's server is certainly not running. */
  | "down"
  /** The runtime did not answer, or not in a way we can use. */
  | "unreachable";

export interface AgentView {
  state: AgentState;
  /** A clause for people, such as `agent "ops" is at a dialog in pane w1:p1`. It never quotes the screen. */
  detail: string;
  /** Its `draft` is the loop prompt and nothing else, as it is between a nudge's paste and its Enter. */
  onlyPrompt?: boolean;
  /** Its `dialog` is the `menu` of a usage limit, or it is `idle` and `waiting` to go on by itself at the reset. */
  limit?: LimitScreen;
  /**
   * It is this bot's agent and the client says that its turn has ended, but keys are not safe: it has a `draft`, or is
   * `unknown` for copy mode or a screen that we cannot read.
   */
  atRest?: boolean;
  /** The client's process, where that is known. */
  pid?: number;
}

export type Prompted =
  /** The text was sent and a turn began. */
  | { outcome: "started" }
  /** The text may have been typed, but no turn was seen. It must not be sent again blindly. */
  | { outcome: "unconfirmed"; detail: string }
  /** Nothing was typed. */
  | { outcome: "refused"; agent: AgentView };

export interface Launch {
  kind: ClientName;
  args: readonly string[];
  /** The session to resume. */
  session?: string;
}

export type Started =
  /** The client was launched. `agent` is what it had come to when it stopped launching, or the deadline passed. */
  | { outcome: "started"; agent: AgentView }
  /** Nothing was launched, because the agent is not certainly gone. */
  | { outcome: "present"; agent: AgentView }
  | { outcome: "failed"; detail: string };

/** `left` is an agent that may still run: it could not be reached, or is not certainly this bot's. */
export interface Stopped {
  outcome: "stopped" | "absent" | "left";
  detail: string;
}

export interface Shown {
  agent: AgentView;
  /** The visible screen with its styles, and any secret on it. Missing unless the agent's pane could be read. */
  capture?: string;
}

/** The runtime's own command that shows the agent in the caller's terminal. */
export interface Attachment {
  program: string;
  args: string[];
  /** Over the caller's. Undefined removes one. */
  variables: NodeJS.ProcessEnv;
}

/** A row of the table of runtimes. A runtime's name is also the name of its program. */
export interface Adapter {
  versionFlag: string;
  /** The oldest version that is safe to use. */
  oldest: string;
  /** How a person leaves the agent running and gets their terminal back. */
  leaveKeys: string;
  /** An idle bot never looks at its agent, so the code that does is loaded here. */
  load(bot: Bot, limits: TimeLimits): Promise<Runtime>;
}

/** The terminal multiplexer that hosts the agent. No call throws, and each has a deadline. */
export interface Runtime {
  look(): Promise<AgentView>;
  screen(): Promise<Shown>;
  /** Looks once more, and types only if the agent is idle. */
  prompt(text: string): Promise<Prompted>;
  /** Looks once more, and presses Esc only if the agent is working. Gives what it has come to. */
  interrupt(): Promise<AgentView>;
  /** The same, but only if the agent is at the menu of a usage limit. */
  closeLimitMenu(): Promise<AgentView>;
  /** The same, but only if it is at a dialog. Esc refuses what that asks. */
  refuseDialog(): Promise<AgentView>;
  /** Looks once more, and launches the client only if the agent is gone or the server down. It never prompts. */
  start(launch: Launch): Promise<Started>;
  /** Looks once more, and ends the agent and its commands if it works in the checkout. A read-only bot only asks. */
  stop(): Promise<Stopped>;
  attachment(): Attachment;
}

export interface TimeLimits {
  /** For all the calls of one look. */
  look: number;
  /** For a prompt to be typed and its turn to begin. */
  turn: number;
  /** For a client to stop launching. */
  launch: number;
}
