// `NAME install` and `NAME uninstall`, for a monitor that also works through a client's hooks outside a bot.
import type { Target } from "../agent/hook-files/target.ts";
import { type Call, type Command, command, DRY_RUN, type Flag, HOOK_PLACE, type Reply } from "../command.ts";

export interface InstallCall<Client> extends Pick<Call, "folder" | "now"> {
  flags: { client?: Client; scope?: Target["scope"]; dir?: string; "dry-run"?: boolean };
}

/** The two rows for the command table. `run` is given `wanted: false` to uninstall. */
export function installCommands<Client extends string>(row: {
  monitor: string;
  summary: string;
  client: Flag & { choices: readonly Client[] };
  run(call: InstallCall<Client>, wanted: boolean): Promise<Reply>;
}): Command[] {
  const summaries = { install: row.summary, uninstall: `Take the ${row.monitor} monitor out of an agent's client` };
  return Object.entries(summaries).map(([verb, summary]) =>
    command({
      name: `${row.monitor} ${verb}`,
      summary,
      flags: { client: row.client, ...HOOK_PLACE, ...DRY_RUN },
      example: `${row.monitor} ${verb} --client ${row.client.choices[0]}`,
      exits: "0 done · 1 the client's file cannot be used",
      run: (call) => row.run(call, verb === "install"),
    }),
  );
}

export function installResult(result: {
  client: string;
  scope: Target["scope"];
  dryRun: boolean;
  lines: string[];
  problems: string[];
}): Reply {
  const lines = [...result.lines, ...(result.dryRun ? ["Dry run: nothing was changed."] : [])];
  return { text: lines.join("\n"), json: result, warnings: result.problems };
}
