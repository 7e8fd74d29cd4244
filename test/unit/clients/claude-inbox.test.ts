import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { whyHeld } from "../../../src/clients/claude/inbox.ts";

const BYPASS = "--dangerously-skip-permissions";
const inbound = (crossSessionInbound) => ({ crossSessionInbound });

test.each([
  [false, ["--permission-mode", "auto"], {}, {}],
  [true, [BYPASS], {}, {}],
  [true, ["--allow-dangerously-skip-permissions"], {}, {}],
  [true, ["--permission-mode=bypassPermissions"], {}, {}],
  [true, [], { permissions: { defaultMode: "bypassPermissions" } }, {}],
  [false, [BYPASS], inbound("accept"), {}],
  [false, [BYPASS, "--settings", JSON.stringify(inbound("accept"))], {}, {}],
  [true, [BYPASS, "--setting-sources", "project"], inbound("accept"), {}],
  [true, [BYPASS], {}, inbound("accept")],
  [true, [], inbound("accept"), inbound("hold")],
  [true, [], inbound("refuse"), {}],
  [true, [], inbound("yes"), {}],
])("held is %s with the arguments %j, the user's %j and the project's %j", (held, args, user, project) => {
  const root = mkdtempSync(join(tmpdir(), "opsbot-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  mkdirSync(join(root, ".claude"));
  writeFileSync(join(root, "settings.json"), JSON.stringify(user));
  writeFileSync(join(root, ".claude/settings.json"), JSON.stringify(project));
  expect(whyHeld({ root, configDir: root, args }) !== undefined).toBe(held);
});
