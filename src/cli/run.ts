import { readFileSync } from "node:fs";
import { join } from "node:path";
import { EXIT, type Reply } from "../command.ts";
import { codeOf, Fault, reportOf } from "../system/fault.ts";
import { packageRoot } from "../system/package.ts";
import { callFor } from "./call.ts";
import { loadGroups, loadRows, type Table } from "./load.ts";
import { print } from "./output.ts";
import { type Parsed, parseCommandLine } from "./parse.ts";

export async function runCli(table: Table): Promise<void> {
  process.exitCode = await main(process.argv.slice(2), table);
  // With nothing left to wait for, this saves a garbage collection and the orderly teardown of the heap.
  if (process.getActiveResourcesInfo().length === 0) process.exit();
}

async function main(argv: readonly string[], table: Table): Promise<number> {
  let exit: number = EXIT.done;
  try {
    const parsed = parseCommandLine(argv, await loadRows(table, argv));
    const reply = await answer(parsed, table);
    // Node itself exits 1 when it crashes, and a unit must be able to tell that from a run that gave its answer.
    const inUnit = parsed.kind === "run" && parsed.flags.unit;
    exit = inUnit && reply.exit === "refused" ? EXIT.done : EXIT[reply.exit ?? "done"];
    for (const warning of reply.warnings ?? []) print(warning, 2);
    for await (const { text, json } of reply.stream ?? [reply]) {
      const output = parsed.kind === "run" && parsed.flags.json ? JSON.stringify(json) : text;
      if (output) print(output);
    }
    await reply.afterwards?.();
    return exit;
  } catch (error) {
    // The reader has what it wanted, as with `| head`.
    if (codeOf(error) === "EPIPE") return exit;
    print(`opsbot-core: ${reportOf(error)}`, 2);
    return EXIT[error instanceof Fault ? error.kind : "unusable"];
  }
}

async function answer(parsed: Parsed, table: Table): Promise<Reply> {
  // Help lines up columns with a library that takes a third of Node's own start to load.
  const help = () => import("./help.ts");
  const plain = (text: string) => ({ text, json: text });
  switch (parsed.kind) {
    case "version": {
      const manifest = JSON.parse(readFileSync(join(packageRoot, "package.json"), "utf8")) as { version: string };
      return plain(manifest.version);
    }
    case "list":
      return plain((await help()).listHelp(await loadGroups(table), parsed.prefix));
    case "help":
      return plain((await help()).commandHelp(parsed.command));
    case "run":
      return parsed.command.run(callFor(parsed, Date.now));
  }
}
