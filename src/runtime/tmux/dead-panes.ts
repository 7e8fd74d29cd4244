import { listPanes } from "./api.ts";
import { type Server, tmux } from "./server.ts";

/** Closes the panes of our earlier starts that `remain-on-exit` has kept. A person's dead panes stay. */
export function closeDeadPanes(server: Server, session: string): void {
  for (const { id } of listPanes(server, session).filter(({ dead }) => dead)) {
    const command = tmux(server, [["display-message", "-p", "-t", id, "#{pane_start_command}"]]);
    if (/^\/usr\/bin\/env ["']?--chdir=/.test(command)) tmux(server, [["kill-pane", "-t", id]]);
  }
}
