import * as z from "zod/mini";
import { linesOf, messageOf } from "../../../src/monitor-api.ts";
import type { Sandbox, Workspace } from "../contracts.ts";
import type { Loop } from "../loop.ts";

/** A hook that is a function may hand on what `sandbox.exec` gave it. */
const Ending = z.object({ exitCode: z.number(), output: z.optional(z.string()) });

/** Gives the reason when the hook fails. */
export async function runHook(
  { config, log }: Loop,
  name: "setup" | "preCommit" | "verify",
  sandbox: Sandbox,
): Promise<string | undefined> {
  const hook = config.hooks?.[name];
  if (!hook) return undefined;
  log(`running hooks.${name}`);
  try {
    const result = await (typeof hook === "string" ? sandbox.exec(hook) : hook(sandbox));
    const { exitCode = 0, output = "" } = Ending.safeParse(result).data ?? {};
    if (exitCode === 0) return undefined;
    const lines = linesOf(output);
    for (const line of lines.slice(-40)) log(line);
    return `hooks.${name} exited with ${exitCode}${lines.length > 0 ? `: ${lines.slice(-3).join(" ")}` : ""}`;
  } catch (error) {
    return `hooks.${name} failed: ${messageOf(error)}`;
  }
}

export async function setUp(loop: Loop, sandbox: Sandbox): Promise<void> {
  const failure = await runHook(loop, "setup", sandbox);
  if (failure) throw new Error(failure);
}

/** Runs `hooks.verify`, and removes the files that it adds, such as reports: they are no part of the fix. */
export async function runVerify(loop: Loop, space: Workspace): Promise<string | undefined> {
  if (!loop.config.hooks?.verify) return undefined;
  const before = new Set((await space.changes()).map(({ path }) => path));
  const failure = await runHook(loop, "verify", space.sandbox);
  if (failure) return failure;
  const litter = (await space.changes()).filter(({ kind, path }) => kind === "added" && !before.has(path));
  const input = litter.map(({ path }) => `${path}\0`).join("");
  if (input) await space.sandbox.exec(["xargs", "-0", "rm", "-f", "--"], { input });
  return undefined;
}
