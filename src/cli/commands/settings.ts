import { command } from "../../command.ts";
import { validateSettings } from "../../operator/validate.ts";
import { SETTINGS_FILE } from "../../settings/schema.ts";
import { whereCommitted } from "../../system/git/home.ts";
import { count } from "../../system/text.ts";

export const commands = [
  command({
    name: "settings validate",
    summary: "List every fault in opsbot.json",
    flags: { head: { help: "check the committed file instead of the working tree's" } },
    example: "settings validate --head",
    exits: "0 valid · 1 invalid",
    async run(call) {
      const atHead = call.flags.head === true;
      const repo = await call.repo();
      const { faults, warnings } = await validateSettings(repo, atHead);
      const file = `${SETTINGS_FILE}${atHead ? ` ${whereCommitted(repo)}` : ""}`;
      const valid = faults.length === 0;
      const lines = [
        valid ? `${file} is valid` : `${file} is invalid: ${count(faults.length, "fault")}`,
        ...faults.map((fault) => `  ${fault}`),
        ...warnings.map((warning) => `  warning: ${warning}`),
      ];
      return { text: lines.join("\n"), json: { valid, faults, warnings }, exit: valid ? "done" : "refused" };
    },
  }),
];
