/** One occurrence of the fault that a loop looks for. Its identity is its file and its message, never its line. */
export interface Signal<T = unknown> {
  location?: { file: string; line?: number };
  message: string;
  priority?: "low" | "medium" | "high";
  data?: T;
}

export type Log = (line: string) => void;

/** An actuator's log. Each method writes one line, and `step` does so before it runs the work. */
export type RunLog = Log &
  Record<"info" | "skip" | "finish" | "warn", Log> & { step<T>(what: string, work: () => Promise<T>): Promise<T> };

export interface ExecOptions {
  env?: Record<string, string>;
  input?: string;
  timeoutSec?: number;
}

export interface ExecResult {
  exitCode: number;
  /** Stdout, then stderr. */
  output: string;
  stdout: string;
}

/** The clone, as a sensor sees it. Paths are relative to its root. */
export interface RepoHandle {
  /** Runs a line of shell, or a list of words as they are. */
  exec(command: string | readonly string[], options?: ExecOptions): Promise<ExecResult>;
  readFile(path: string): Promise<string>;
  glob(pattern: string): Promise<string[]>;
  /** A string is a regular expression or plain text. By default it searches all files. A path that does not exist is an error. */
  grep(pattern: string | RegExp, paths?: readonly string[]): Promise<{ file: string; line: number; content: string }[]>;
}

/** The clone, as an agent and an actuator see it. The forge's token is nowhere in it. */
export interface Sandbox extends RepoHandle {
  kind: "local" | "daytona";
  writeFile(path: string, content: string): Promise<void>;
  /** Makes a file or folder of this host readable inside, apart from the clone, and gives its path there. */
  share(hostPath: string): Promise<string>;
}

export interface Change {
  path: string;
  kind: "added" | "modified" | "deleted";
}

/** A sandbox, with what only the loop may do to it. */
export interface Workspace {
  sandbox: Sandbox;
  /** Takes the files as they are now for the starting point, so that what a setup left is no change. */
  settle(): Promise<void>;
  /** Against the starting point, whether or not an agent has committed them. */
  changes(): Promise<Change[]>;
  /** A file as it was at the starting point. Empty if it was not there. */
  original(path: string): Promise<string>;
  /** Commits the changes and pushes them to a branch, without force. Gives the commit's id. */
  publish(commit: { branch: string; message: string }): Promise<string>;
  destroy(): Promise<void>;
}

export interface Remote {
  url: string;
  auth?: { username: string; password: string };
}

export interface PullRequest {
  number: number;
  url: string;
  title: string;
  body: string;
  branch: string;
  labels: string[];
  state: "open" | "closed" | "merged";
  /** Its branch is in another repository. */
  fork: boolean;
}

export interface ReviewComment {
  /** Unique among a pull request's comments of every kind. */
  id: string;
  author: string;
  bot: boolean;
  body: string;
  file?: string;
  line?: number;
  resolved?: boolean;
}

/** A forge. Each call throws an error that names the cause when it fails, and lists are whole. */
export interface GitSource {
  /** Names the repository among all others, and holds no secret. */
  readonly id: string;
  /** The base branch. */
  readonly branch: string;
  remote(): Promise<Remote>;
  /** Throws if it can only read. It is asked before an agent is paid for work that could not be pushed. */
  requireWriting?(): void;
  /** Only those that carry the label. `closed` includes the merged. */
  listPullRequests(label: string, state: "open" | "closed"): Promise<PullRequest[]>;
  getPullRequest(number: number): Promise<PullRequest>;
  /** Creates the label if need be. */
  openPullRequest(wanted: { branch: string; title: string; body: string; label: string }): Promise<PullRequest>;
  setBody(number: number, body: string): Promise<void>;
  /** From the conversation, from reviews and from lines, oldest first. */
  listComments(number: number): Promise<ReviewComment[]>;
  canWrite(user: string): Promise<boolean>;
}

export interface AgentPlace {
  sandbox: Sandbox;
  log: Log;
}

/** `exec` and `writeFile` are the sandbox's own. */
export type AgentContext = AgentPlace & Pick<Sandbox, "exec" | "writeFile">;

export interface AgentLike {
  /** Once for each sandbox, before the first instructions. */
  prepare?(context: AgentContext): Promise<void>;
  executeAgent(instructions: string, context: AgentContext): Promise<void>;
}

/** The agent as an actuator has it. */
export interface BriefedAgent {
  prepare(place: AgentPlace): Promise<void>;
  executeAgent(instructions: string, place: AgentPlace): Promise<void>;
}

export type Sensor<T = unknown> = (repo: RepoHandle) => Signal<T>[] | Promise<Signal<T>[]>;
export type Picker<T = unknown> = (signals: Signal<T>[]) => Signal<T>[] | Promise<Signal<T>[]>;

export type Status =
  | "clean"
  | "skipped"
  | "pr-opened"
  | "no-new-comments"
  | "comments-applied"
  | "no-changes"
  | "fix-failed"
  | "wrong-loop"
  | "no-matching-loop"
  | "error";

export interface Result {
  status: Status;
  /** The loop's slug. */
  loop: string;
  /** One line. */
  summary: string;
  pr?: Pick<PullRequest, "number" | "url" | "title">;
  /** Those that were picked. */
  signals?: Signal[];
  /** The ids of the comments that were applied. */
  comments?: string[];
}

/** What an actuator may end a run with. A run's own result is one too. Without a `summary`, `reason` stands in. */
export type ControlLoopRunResult<T = unknown> = Partial<Result> & {
  status: Status;
  reason?: string;
  prUrl?: string;
  fixed?: Signal<T>[];
  unresolved?: Signal<T>[];
};

/** A result about a pull request, with its address and the loop's label as it was written. */
export type News = Result & { label: string; url: string };
/** A result that also reads as text, which names the loop and the cause. */
export type FailureNews = Result & string;

/** Gives the text to send, or nothing. */
export type Wording<T = Result> = (result: T) => string | null | undefined | Promise<string | null | undefined>;

export interface NotificationLike {
  /** Tells its destinations' states apart in a pull request's marker. */
  readonly key: string;
  onSuccess?: Wording<News>;
  onFailure?: Wording<FailureNews>;
  onCommentsApplied?: Wording<News>;
  /** `state` is what an earlier call about the same pull request gave, such as a thread. */
  send(text: string, state?: unknown): Promise<unknown>;
}

/** A line of shell that runs in the sandbox, or a function. A non-zero exit, or a throw, is a failure. */
export type Hook = string | ((sandbox: Sandbox) => unknown);

export interface Config {
  git: GitSource;
  agent: AgentLike;
  maxOpenPrCount?: number;
  maxFixAttempts?: number;
  branchPrefix?: string;
  respectClosed?: boolean;
  /** An ignore comment counts as a fix. */
  allowIgnores?: boolean;
  hooks?: { setup?: Hook; preCommit?: Hook; verify?: Hook };
  env?: Record<string, string>;
  notifications?: NotificationLike | NotificationLike[];
  sandbox?: { apiKey?: string; apiUrl?: string; snapshot?: string };
}
