import { expect, test } from "vitest";
import { noticeTimeJump } from "../../../src/state/host.ts";
import { scratchFolder } from "../../support/bot.ts";

const first = { boot: "a", slept: 0, epoch: 1_000_000 };

test.each([
  ["jitter", { slept: 20, epoch: 1_000_400 }, undefined],
  ["a boot", { boot: "b", epoch: 9_000_000 }, "boot"],
  ["a suspend", { slept: 600_000 }, "resume"],
  ["a step forward", { epoch: 5_000_000 }, "clock"],
  ["a step back", { epoch: 0 }, "clock"],
])("%s is dated when it is first noticed", (_, change, kind) => {
  const stateDir = scratchFolder();
  const at = (time) => ({ root: "", gitDir: "", stateDir, readOnly: false, now: () => time });
  expect(noticeTimeJump(at(1), first)).toBeUndefined();
  noticeTimeJump(at(2), { ...first, ...change });
  expect(noticeTimeJump(at(3), { ...first, ...change })).toEqual(
    kind && { at: 2, kind, cyclesBefore: change.epoch === 0 ? 0 : undefined },
  );
});
