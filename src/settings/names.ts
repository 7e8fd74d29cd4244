// The names that folders below clients/ and runtime/ need. All else about a client or a runtime is in its own folder.

export const CLIENT_NAMES = ["claude", "codex"] as const;
export type ClientName = (typeof CLIENT_NAMES)[number];
export const DEFAULT_CLIENT: ClientName = "claude";

/** `home` moves the client's own folder. `session` and `pid` tell a command who runs it. */
export const CLIENT_VARIABLES: Record<ClientName, { home: string; session: string; pid?: string }> = {
  claude: { home: "CLAUDE_CONFIG_DIR", session: "CLAUDE_CODE_SESSION_ID", pid: "CLAUDE_PID" },
  codex: { home: "CODEX_HOME", session: "CODEX_SESSION_ID" },
};

/** A chat channel, as it stands before the colon in `chat.operators`. */
export const CHANNEL_NAME = /^[\w-]{1,32}$/;

export const RUNTIME_NAMES = ["herdr", "tmux"] as const;
export type RuntimeName = (typeof RUNTIME_NAMES)[number];
export const DEFAULT_RUNTIME: RuntimeName = "herdr";

/** `server` are those that choose a server, and `pane` matches those that a program in a pane is given. */
export const RUNTIME_VARIABLES: Record<RuntimeName, { server: string[]; pane: RegExp }> = {
  herdr: { server: ["HERDR_SOCKET_PATH", "HERDR_SESSION"], pane: /^HERDR_\w+$/ },
  tmux: { server: ["TMUX_TMPDIR"], pane: /^TMUX(_PANE)?$/ },
};
