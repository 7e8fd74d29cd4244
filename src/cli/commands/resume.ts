import { command } from "../../command.ts";
import { resume } from "../../liveness/pausing.ts";

export const commands = [
  command({
    name: "resume",
    summary: "End a pause",
    example: "resume",
    async run(call) {
      const resumed = await resume(await call.botOrLastGood());
      return { text: resumed ? "resumed" : "it was not paused", json: { paused: false, resumed } };
    },
  }),
];
