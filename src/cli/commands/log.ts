import { command } from "../../command.ts";
import { logFaults } from "../../ledger/cycle-log/faults.ts";
import { tailOfLog } from "../../ledger/cycle-log/records.ts";
import { parseJson } from "../../system/json.ts";
import { asCount } from "../values.ts";

export const commands = [
  command({
    name: "log tail",
    summary: "Print the last lines of the cycle log",
    flags: { n: { short: "n", value: "N", help: "how many (default: 10)" } },
    example: "log tail --n 3",
    async run(call) {
      const repo = await call.botOrLastGood().catch(() => call.repo());
      const lines = tailOfLog(repo, asCount("--n", call.flags.n ?? "10"));
      return { text: lines.join("\n"), json: lines.map(parseJson), warnings: logFaults(repo) };
    },
  }),
];
