import { command } from "../../command.ts";
import { takeBotOver } from "../../operator/take-over.ts";

export const commands = [
  command({
    name: "state take-over",
    summary: "Go on here after another host has pushed the state branch",
    example: "state take-over",
    exits: "0 done · 1 no state branch, or the remote cannot be asked",
    async run(call) {
      const { result, branch, pushed } = await takeBotOver(await call.botOrLastGood());
      return {
        text: result === "taken-over" ? `this host now continues ${branch}` : `the remote has nothing new on ${branch}`,
        json: { result, branch, push: pushed },
        warnings: pushed.outcome === "failed" ? [`push failed: ${pushed.error}`] : [],
      };
    },
  }),
];
