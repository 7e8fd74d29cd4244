import { expect, test } from "vitest";
import { pointsAt } from "../../../src/infra/installed/files.ts";

test.each([
  ["WorkingDirectory=/srv/ops", true],
  ["ExecStart=/opt/core -C /srv/ops watchdog", true],
  ['Environment="OPSBOT_ROOT=/srv/ops"', true],
  ["Environment=OPSBOT_ROOT=/srv/ops", true],
  ["ExecStart=/srv/ops/opsbot.d/monitor.d/tail", true],
  ["WorkingDirectory=/srv/ops-eu", false],
  ["WorkingDirectory=/srv/ops two", false],
  ["WorkingDirectory=/mnt/srv/ops", false],
  ["WorkingDirectory=/srv/ops/worktrees/x", false],
  ['ExecStart=/opt/core -C "/srv/ops two" watchdog', false],
  ["ExecStart=/srv/ops/scripts/opsbot-core -C /srv/other watchdog", false],
  ["# was in /srv/ops", false],
])("%s points at /srv/ops: %s", (line, expected) => {
  expect(pointsAt(`[Service]\n${line}\n`, "/srv/ops")).toBe(expected);
});
