const RULE = "─".repeat(120);

/** A pane of the fake herdr, and the agent in it. Assign to `status`, `draft`, `screen` or any other field. */
export class Pane {
  /** Undefined when the name is lost, or was never given. */
  name;
  /** `claude` or `codex`. Undefined for a shell. */
  kind;
  cwd;
  label;
  /** A real process to report as the one in its foreground. */
  pid;
  /** Unsent text in the input box. */
  draft = "";
  /** Replaces the screen, which is otherwise drawn like Claude Code's from `status` and `draft`. */
  screen;
  launchPending = false;
  interactiveReady = false;
  /** Listed after a server restart, but not yet spawned. */
  restored = false;
  /** The agent is not the foreground process. */
  suspended = false;
  /** Enter is lost, so a prompt stays in the input box. */
  stalls = false;
  /** How many more times `agent.start` finds the shell busy. */
  busy = 0;
  /** What the next `agent.start` comes to: `idle`, `blocked` (a trust dialog) or `unknown` (it never gets ready). */
  startsAs = "idle";
  /** Merged into the agent's record. */
  extra = {};
  /** Called at each change of status. */
  watchers = new Set();
  sequence = 0;
  #status = "unknown";
  #herdr;

  constructor(herdr, workspace, fields) {
    this.#herdr = herdr;
    this.workspace = workspace;
    this.tab = `${workspace.id}:t${workspace.tabs}`;
    this.terminal = `term_${(0x65a1f3 + herdr.panes.length).toString(16)}`;
    this.move();
    Object.assign(this, fields);
  }

  get status() {
    return this.#status;
  }

  set status(status) {
    const resting = (each) => each === "idle" || each === "done";
    const changed = status !== this.#status && !(resting(status) && resting(this.#status));
    if (changed) this.sequence = ++this.#herdr.sequence;
    this.#status = status;
    if (this.launchPending && this.kind && changed && resting(status)) {
      Object.assign(this, { launchPending: false, interactiveReady: true });
    }
    for (const watcher of this.watchers) watcher();
  }

  get hostsAgent() {
    return Boolean(this.kind || this.launchPending);
  }

  /** Gives the pane a new id, as moving it does. */
  move() {
    this.id = `${this.workspace.id}:p${++this.workspace.panes}`;
    for (const watcher of this.watchers) watcher();
  }

  /** The agent ends and leaves a shell. herdr publishes that as `done` first. */
  exit() {
    this.status = "done";
    Object.assign(this, { name: undefined, kind: undefined, draft: "", launchPending: false, interactiveReady: false });
    this.status = "unknown";
  }

  type(text) {
    this.#herdr.typed.push({ pane: this.id, text });
    this.draft += text;
  }

  enter() {
    if (this.stalls || !this.kind) return;
    const text = this.draft;
    this.draft = "";
    this.#herdr.submitted.push(text);
    this.status = "working";
    this.#herdr.onPrompt?.(text, this);
  }

  draw() {
    if (this.screen !== undefined) return this.screen;
    if (this.status === "blocked") return `${RULE}\n Do you want to proceed?\n ❯ 1. Yes\n   2. No\n\n Esc to cancel\n`;
    const [spinner, hint] = this.status === "working" ? ["✻ Working…", "esc to interrupt"] : ["", "? for shortcuts"];
    return `${spinner}\n${RULE}\n❯\u00a0${this.draft.replaceAll("\n", "\n  ")}\n${RULE}\n  \u001b[2m${hint}\u001b[0m\n`;
  }

  paneRecord() {
    const ids = { pane_id: this.id, terminal_id: this.terminal, workspace_id: this.workspace.id, tab_id: this.tab };
    return {
      ...ids,
      focused: false,
      agent_status: this.status,
      revision: 0,
      cwd: this.cwd,
      agent: this.kind,
      label: this.label,
    };
  }

  agentRecord() {
    return {
      ...this.paneRecord(),
      name: this.name,
      state_change_seq: this.sequence,
      launch_pending: this.launchPending || undefined,
      interactive_ready: this.interactiveReady || undefined,
      ...this.extra,
    };
  }
}
