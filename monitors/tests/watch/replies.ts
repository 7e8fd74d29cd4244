import type { Call, Reply } from "../../../src/monitor-api.ts";
import { openProject } from "../project.ts";
import { boardReply } from "../replies.ts";
import { boardsOf } from "./follow.ts";
import { supervise } from "./supervise.ts";
import { watchProject } from "./watcher.ts";

const NOTHING: Reply = { text: "", json: null };

export async function watchReply({ folder, now, json }: Call): Promise<Reply> {
  const project = await openProject(folder, now);
  async function* results() {
    for await (const board of boardsOf(project))
      if (json || (board.current && board.watcher === "up")) yield boardReply(project, board);
  }
  return { ...NOTHING, stream: results() };
}

export async function superviseReply({ folder, now }: Call): Promise<Reply> {
  await supervise(await openProject(folder, now));
  return NOTHING;
}

export async function serveReply({ folder, now }: Call): Promise<Reply> {
  const ending = new AbortController();
  process.stdin.on("close", () => ending.abort()).resume();
  await watchProject(await openProject(folder, now), ending.signal).finally(() => process.stdin.destroy());
  return NOTHING;
}
