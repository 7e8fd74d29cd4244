import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { makeBot } from "../../support/bot.ts";

test("without a manager, a dry run prints the diff and writes nothing, and the rest cannot run", async () => {
  const bot = makeBot();

  const dry = await bot.cli("infra install --dry-run");
  expect(dry).toMatchObject({ code: 0, stdout: expect.stringContaining("+ OnUnitActiveSec=10min") });
  expect(bot.exists(".git/opsbot")).toBe(false);

  for (const command of ["install", "status", "uninstall"]) {
    const stderr = expect.stringContaining("Cannot reach the systemd user manager");
    expect(await bot.cli(["infra", command])).toMatchObject({ code: 2, stderr });
  }
  expect(readdirSync(bot.env.HOME, { recursive: true })).toEqual(["run"]);
});

test("a monitor with a bad span is refused", async () => {
  const bot = makeBot();
  bot.script("monitor.d/disk@soon", "true");
  const stderr = expect.stringContaining("disk@soon");
  expect(await bot.cli("infra install --dry-run")).toMatchObject({ code: 1, stderr });
});
