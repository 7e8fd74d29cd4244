import { expect, test } from "vitest";
import { checkoutAnswer } from "../../../src/operator/doctor/checkout.ts";
import { findRepo } from "../../../src/system/git/repo.ts";
import { makeBot, run } from "../../support/bot.ts";

test("with no settings and no manager, what depends on them is could-not-tell", async () => {
  const bot = makeBot({ name: "Not valid" });
  const { code, stdout } = await bot.cli("doctor");
  expect(code).toBe(1);
  expect(stdout).toMatch(/^no +settings +opsbot.json is invalid: name: .*\n +fix: .*opsbot.json/);
  expect(stdout).toMatch(/^no +manager .*\n +fix: /m);
  expect(stdout).toMatch(/^could-not-tell +units/m);
  expect(stdout).toMatch(/^yes +git +on main, clean/m);
});

test.each([
  ["git checkout -q --detach", "detached"],
  ["git bisect start", "bisect"],
  ["touch .git/index.lock", "index.lock"],
  [
    "git checkout -qb b && git commit -q --allow-empty -mb && git checkout -q - && git merge --no-ff --no-commit b",
    "merge",
  ],
])("the fix undoes: %s", async (damage, cause) => {
  const bot = makeBot();
  const sh = (command) => run("sh", ["-c", command], { cwd: bot.root, env: bot.env });
  const check = () => checkoutAnswer(findRepo(bot.root, { now: Date.now, readOnly: true }));
  await sh(damage);
  expect(check()).toMatchObject({ verdict: "no", detail: expect.stringContaining(cause) });
  await sh(check().fix);
  expect(check().verdict).toBe("yes");
});
