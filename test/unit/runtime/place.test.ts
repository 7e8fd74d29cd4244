import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { worksInCheckout } from "../../../src/runtime/place.ts";
import { scratchFolder } from "../../support/bot.ts";

test.each([
  [true, "sh", "bot/docs", []],
  [false, "claude", ".", []],
  [true, "codex", ".", ["--cd", "bot"]],
  [false, "codex", "bot", ["--cd", ".."]],
])("working in the checkout is %s of %s, started in %s with %j", async (expected, argv0, folder, args) => {
  const scratch = scratchFolder();
  mkdirSync(join(scratch, "bot/docs"), { recursive: true });
  const child = spawn("/bin/sh", ["-c", "echo; read _", "sh", ...args], { argv0, cwd: join(scratch, folder), env: {} });
  onTestFinished(async () => {
    child.kill();
    await once(child, "exit");
  });
  await once(child.stdout, "data");
  expect(worksInCheckout({ root: join(scratch, "bot") } as never, child.pid as number)).toBe(expected);
});
