import { command } from "../../command.ts";
import { trial } from "../../operator/drill/trial.ts";

export const commands = [
  command({
    name: "drill-inside",
    summary: "The part of a drill that runs in its unit",
    example: "drill-inside --json",
    internal: true,
    async run(call) {
      const json = await trial(await call.botOrLastGood());
      return { text: JSON.stringify(json), json };
    },
  }),
];
