import { statSync } from "node:fs";
import { join } from "node:path";
import { type Bot, codeOf, Fault, messageOf, readStatus, renderMetrics, replaceFile } from "../../src/monitor-api.ts";

export async function writeMetrics(bot: Bot, directory: string): Promise<string> {
  const status = await readStatus(bot);
  const path = join(directory, `opsbot-${status.name}.prom`);
  try {
    // A mistyped folder must not be created: nobody would ever read it.
    statSync(directory);
    // node_exporter runs as another user.
    replaceFile(path, `${renderMetrics([status])}\n`, 0o644);
  } catch (error) {
    const next = "Set monitors.metrics.directory to a folder that exists and that this user may write.";
    throw new Fault("refused", `Cannot write ${path}: ${codeOf(error) ?? messageOf(error)}. ${next}`);
  }
  return `wrote ${path} · ${status.verdict}`;
}
