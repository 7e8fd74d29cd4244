import * as z from "zod/mini";
import { stateFile } from "../state/store/state-file.ts";
import type { Repo } from "../system/git/repo.ts";

const schema = z.object({
  /** A pane id means something only on this server. */
  server: z.string(),
  /** The name that it had then, which `runtime.agent` may no longer be. */
  agent: z.string(),
  pane: z.string(),
  /** What outlasts a move of the pane: herdr's terminal id, or under tmux the identity of the agent's process. */
  terminal: z.string(),
});

export type Pane = z.output<typeof schema>;

const file = stateFile("pane.json", z.nullable(schema), null);

/** Where the agent was last seen, if it ever was. */
export function lastPane(repo: Repo, server: string): Pane | undefined {
  const pane = file.read(repo);
  return pane?.server === server ? pane : undefined;
}

export function rememberPane(repo: Repo, pane: Pane): void {
  try {
    file.write(repo, pane);
  } catch {
    // The record matters only once the name is lost. A full disk must not hide an agent that is in plain view.
  }
}
