import { randomUUID } from "node:crypto";
import { messageOf } from "../../system/fault.ts";
import { type Server, tmux } from "./server.ts";

export interface Pane {
  id: string;
  pid: number;
  serverPid: number;
  /** Kept on screen after its process ended. */
  dead: boolean;
  /** In copy mode or the like, or with its input turned off. */
  held: boolean;
}

/** tmux covers a pane with its own messages, such as an error in tmux.conf, until a key is pressed. Nobody is reading. */
const UNREAD_NOTICE = "#{==:#{pane_mode} #{pane_in_mode} #{session_attached},view-mode 1 0}";
const MODES = `#{?${UNREAD_NOTICE},0,#{pane_in_mode}}`;
const FORMAT = `#{pane_id} #{pane_pid} #{pid} #{pane_dead} ${MODES} #{pane_input_off} #{session_name}`;

/** The panes of the session with exactly this name. As a target, it would also match a prefix or a window. */
export function listPanes(server: Server, session: string): Pane[] {
  return everyPane(server).flatMap((line) => {
    const [id = "", pid, serverPid, dead, modes, inputOff, ...name] = line.split(" ");
    if (!/^%\d+$/.test(id)) throw new Error(`tmux at ${server.command.socket} gave a list that is not of panes`);
    if (name.join(" ") !== session) return [];
    const held = modes !== "0" || inputOff !== "0";
    return [{ id, pid: Number(pid), serverPid: Number(serverPid), dead: dead === "1", held }];
  });
}

/** The visible screen with its styles. */
export function captureScreen(server: Server, pane: string): string {
  return tmux(server, [["capture-pane", "-p", "-e", "-t", pane]]);
}

export function paste(server: Server, pane: string, text: string): void {
  write(server, pane, text, ["-p"]);
}

/** Not `send-keys`, which under synchronize-panes would press Enter in every pane of the window. */
export function pressEnter(server: Server, pane: string): void {
  write(server, pane, "\r", []);
}

export function pressEscape(server: Server, pane: string): void {
  write(server, pane, "\u001b", []);
}

export function pressCtrlU(server: Server, pane: string): void {
  write(server, pane, "\u0015", []);
}

/** Runs a command, with no shell, in a new window of the session, and takes nobody's focus. */
export function openWindow(server: Server, session: string, command: readonly string[]): void {
  const opening =
    listPanes(server, session).length > 0
      ? ["new-window", "-d", "-t", `=${session}:`]
      : ["new-session", "-d", "-s", session, "-x", "160", "-y", "50"];
  // With this on in tmux.conf, the session would end as soon as this call does.
  const keep = ["set-option", "-t", `=${session}:`, "destroy-unattached", "off"];
  tmux(server, [[...opening, "--", ...command], keep]);
}

function everyPane(server: Server): string[] {
  try {
    return tmux(server, [["list-panes", "-a", "-F", FORMAT]])
      .split("\n")
      .filter(Boolean);
  } catch (error) {
    // What a server with no session at all answers.
    if (messageOf(error).endsWith("no current target")) return [];
    throw error;
  }
}

/** Through stdin and a buffer of our own, so that tmux parses none of the text, and nobody's copied text is lost. */
function write(server: Server, pane: string, text: string, flags: readonly string[]): void {
  const buffer = `opsbot-${randomUUID()}`;
  const load = ["load-buffer", "-b", buffer, "-"];
  const uncover = ["if-shell", "-F", "-t", pane, UNREAD_NOTICE, `copy-mode -q -t ${pane}`];
  tmux(server, [load, uncover, ["paste-buffer", "-d", "-r", ...flags, "-b", buffer, "-t", pane]], text);
}
