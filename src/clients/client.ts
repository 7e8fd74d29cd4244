import type { Settings } from "../settings/schema.ts";
import type { Bot } from "../state/bot/open.ts";
import type { Check } from "../system/verdict.ts";
import type { ActivityReader } from "./activity.ts";
import type { Ending } from "./endings.ts";
import type { Inbox, Recipient } from "./inbox.ts";
import type { Row } from "./rows.ts";
import type { Tokens } from "./tokens.ts";

/** All that differs between agent clients. A client's name is also the name of its program. */
export interface Client {
  title: string;
  screen: ScreenReader;
  transcript: TranscriptFormat;
  activity: ActivityReader;
  usage: UsageFormat;
  usageLimit: UsageLimitSigns;
  hooks: HookSetup;
  allowRules: AllowRules;
  launch: Launcher;
  /** How much reaches the model of a command's output, and of a hook's context at a prompt. */
  limits: Record<"command" | "context", OutputLimit>;
  /** Whether its agent has a Read tool, or reads a file with a shell command. */
  readsFilesBy: "tool" | "shell";
  /** What is typed to compact its context. It must show alone in the input box, with no menu or hint. */
  compactCommand: string;
  /** The files of a project that it takes instructions from. */
  instructionFiles: readonly string[];
  /** The variables that it gives its hooks and commands. Those of `identity` say which session they belong to. */
  sessionVariables: Record<"identity" | "other", RegExp>;
  /** For a client that keeps a file on each of its running processes. Undefined if this process has none. */
  sessionFile?(pid: number): SessionFile | undefined;
  // Every hook loads the table, so the parts that start programs are loaded when they are used.
  headless(): Promise<Headless>;
  doctor(): Promise<Doctor>;
  /** For a client whose sessions can be prompted with no keys. */
  inbox?: (recipient: Recipient) => Promise<Inbox>;
}

/** What a running client says of itself. It knows nothing of drafts. */
export interface SessionFile {
  session: string;
  /**
   * `waiting` is at a dialog. In `background` the turn has ended and other agents of the session live on. Missing where
   * the client has a status that we do not know.
   */
  status?: "idle" | "busy" | "background" | "waiting";
  /** The path of the socket at which the session takes messages. */
  inbox?: string;
}

/** Only `empty` may be typed into. */
export type Screen = "empty" | "draft" | "dialog" | "working" | "unknown";

export interface ScreenReader {
  /** Undefined where the client's input box is not on the screen. */
  read(rows: readonly Row[]): Exclude<Screen, "unknown"> | undefined;
  /** The rows of the input box, on a screen that has one. */
  input(rows: readonly Row[]): Row[];
  promptSign: RegExp;
  /** What the box shows in place of a long paste, without its blanks. */
  collapsedPaste: RegExp;
}

/** At a usage limit a client may open a `menu` that outlasts the limit, or be `waiting` to go on by itself. */
export type LimitScreen = "menu" | "waiting";

export interface UsageLimitSigns {
  shownIn(rows: readonly Row[]): LimitScreen | undefined;
  /** Matches the prompt that it sends itself when the limit has lifted. */
  continuePrompt?: RegExp;
}

/** What happened in a session, in the same terms for every client. */
export type TranscriptEvent =
  /** An `automatic` one is a wake-up or a notification, which nobody typed. */
  | { type: "prompt"; text: string; automatic: boolean }
  | { type: "answer"; text: string }
  /** The `subject` is the command line or the file, and `detail` the rest of the input. */
  | { type: "call"; id: string; kind: "command" | "edit" | "other"; tool: string; subject: string; detail: string }
  | { type: "result"; id: string; text: string; failed: boolean }
  /** What the client itself did, such as a compaction. */
  | { type: "note"; text: string };

/** The functions take any row, and pass over what they do not know. */
export interface TranscriptFormat {
  /** A row with none of these has no events, and is not decoded. */
  signs: readonly string[];
  eventsOf: (row: unknown) => TranscriptEvent[];
  /** `parent` is the session that this one was forked from. */
  originOf(row: unknown): { session: string; cwd: string; parent?: string } | undefined;
  /** The session that a row says it belongs to. */
  ownerOf(row: unknown): string | undefined;
  /** For a transcript whose rows do not say whose they are, and have their events in another form. */
  older?: Pick<TranscriptFormat, "signs" | "eventsOf"> & { isUsedIn(rows: Iterable<unknown>): boolean };
  endingOf(line: string): Ending | undefined;
}

/** What a row of a transcript says of tokens. */
export type UsageRow =
  /** One answer of the model. Several rows may give the same `id`, with counts that grow. */
  | { type: "message"; id: string; at: number; tokens: Tokens }
  /** An answer whose counts are missing. */
  | { type: "uncounted"; at: number }
  /** The size of the context, as after a compaction. */
  | { type: "context"; size: number };

export interface UsageFormat {
  /** A row with none of these says nothing of tokens, and is not decoded. */
  signs: readonly string[];
  usageOf(row: unknown): UsageRow | undefined;
  /** The transcripts of a session's subagents. Those that began before `since` may be left out. */
  subagentFiles(transcript: string, since: number): string[];
}

export interface HookSetup {
  /** The client's folder in a project, and by default in the home folder. It holds `file` and `skills/`. */
  folder: string;
  file: string;
  /** The slots that the client never runs. */
  lacks: readonly string[];
  /** The longest timeout, by event, that it takes without a warning at every start. */
  timeoutCaps: Record<string, number>;
  /** Further keys of a hook, by event. */
  extras: Record<string, object>;
  readsBom: boolean;
  hasStatusLine: boolean;
  /** Whether a hook may answer that a tool call needs no permission. */
  takesAllow: boolean;
  /** Whether a hook that refuses a tool call may also end the turn. */
  canStopTurn: boolean;
  /** The user trusts each hook by its content and its position in the file. */
  trustsByPosition: boolean;
  /** Lines on what the user must do before new or changed hooks run. */
  trustAdvice: readonly string[];
  /** The variable that names the project to a hook. */
  projectVariable?: string;
  /** Whether a hook's variables show a session with no terminal. */
  hasNoTerminal?(env: NodeJS.ProcessEnv): boolean;
  /** Shell code that becomes the project's program at `path`, or exits 0 without it. It starts no other process. */
  execInProject(path: string): string;
}

/** The rules that `runtime.allow_loop` asks for, and where the client keeps them. */
export type AllowRules =
  /** Among the user's own, in `permissions.allow` of the hook file. */
  | { keptIn: "permissions"; wanted(loop: LoopAccess): string[]; isOurs(rule: string): boolean }
  /** One a line in a file of ours, below the client's folder. */
  | { keptIn: "file"; wanted(loop: LoopAccess): string[]; path: string };

/** What a bot's agent runs and reads. */
export interface LoopAccess {
  root: string;
  /** Each name by which the skill or a printed hint calls our program. */
  programs: string[];
  packPath: string;
}

export interface Launcher {
  /** Matches the path of its native program or its script. */
  program: RegExp;
  /** Matches a file that its process keeps open, for a client with no session file. */
  heldFile?: RegExp;
  /** Matches an argument that only an agent started by another agent has. */
  helperOption?: RegExp;
  /** Captures the folder that it was told to work in, from its arguments joined by NUL. */
  folderOption?: RegExp;
  /** The word before the id of a session to resume. */
  resume: string;
  /** The options that a bot's agent needs, followed by the user's `own`. */
  options(bot: Bot, own: string[]): string[];
  variables?(settings: Settings): Record<string, string>;
  /** The loop prompt that `init` writes, for a client that cannot run the template's. */
  loopPrompt?: string;
  /** For a client with a sandbox: the options under which our commands can write `folders`. */
  sandboxOptions?: (folders: readonly string[]) => string[];
  /** Lines on what only the user can do before the client runs the loop. */
  advice(bot: Bot | undefined): string[];
}

export interface OutputLimit {
  /** The client's limit, less room for its own lines. */
  room: number;
  sizeOf: (text: string) => number;
}

export interface HeadlessRun {
  program: string;
  cwd: string;
  env: NodeJS.ProcessEnv;
  timeout: number;
  instructions: string;
  prompt: string;
  model: string | undefined;
  /** The reasoning effort, for a client that takes one. */
  effort?: string;
}

export interface HeadlessAnswer {
  text: string;
  model: string;
  usage: { input: number; output: number };
}

/** How one client is run with no terminal. */
export interface Headless {
  /** The prompt goes on stdin, where it has no size limit and no other user can see it. */
  call(run: HeadlessRun): Promise<{ args: string[]; input: string }>;
  /** Nothing, if the client did not get as far as an answer or an error. */
  read(stdout: string, model: string | undefined): HeadlessAnswer | { error: string } | undefined;
}

/** Asks whether the client itself would stop the loop, at a question or in its sandbox. */
export interface Doctor {
  /** A file that exists once the user has run the client on this host. */
  userFile(variables: Record<string, string>): string;
  checks(agent: ExaminedAgent): Promise<Check[]>;
}

/** The bot's agent as it runs, or else as it would be started. */
export interface ExaminedAgent {
  bot: Bot;
  args: string[];
  running: boolean;
  variables: Record<string, string>;
  /** The folders that trust is recorded under: a worktree shares that of its main checkout. */
  folders: string[];
  /** The command that takes a person to the client's questions. */
  visit: string;
  /** How the skill spells our program. */
  program: string;
  isOurHook: (command: string) => boolean;
  /** A clause on what is wrong with the installed allow rules, if anything is. */
  rulesFault: () => string | undefined;
}
