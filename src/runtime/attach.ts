import { spawn } from "node:child_process";
import { once } from "node:events";
import { installedVariables } from "../infra/variables.ts";
import type { Bot } from "../state/bot/open.ts";
import { Fault, messageOf } from "../system/fault.ts";
import { runtimeFor } from "./index.ts";

/** Gives the terminal to the runtime, until the person leaves it. */
export async function attach(bot: Bot): Promise<void> {
  const { program, args, variables } = (await runtimeFor(bot)).attachment();
  const env = { ...process.env, ...installedVariables(bot, ["PATH"]), ...variables };
  const child = spawn(program, args, { env, stdio: "inherit" });
  await once(child, "exit").catch((error: unknown) => {
    throw new Fault("refused", `Cannot run ${program}: ${messageOf(error)}`);
  });
  if (child.exitCode !== 0) throw new Fault("refused", `${program} could not show the agent.`);
}
