import fc from "fast-check";
import { expect, test } from "vitest";
import { LOOP_SLOTS, wantedIn } from "../../../../src/agent/hook-files/entries.ts";
import { isOurs } from "../../../../src/agent/hook-files/ownership.ts";
import { reconcile } from "../../../../src/agent/hook-files/reconcile.ts";
import { CLIENTS } from "../../../../src/clients/index.ts";

const WANTED = wantedIn(
  { client: "claude", scope: "global" },
  LOOP_SLOTS.map((slot) => ({ slot, members: ["loop"] })),
);
const gate = WANTED.filter(({ event }) => event === "PreToolUse");
const ours = gate[0].handler;
const old = { type: "command", command: '"/old/skills/opsbot-core/scripts/opsbot-core" gate check' };
const theirs = { type: "command", command: "lint" };
const groupsAfter = (groups, wanted, keepPositions = false) =>
  JSON.parse(reconcile(JSON.stringify({ hooks: { PreToolUse: groups } }), wanted, keepPositions)).hooks.PreToolUse;

test.each([
  "{}\n",
  '{"model":"x","n":1.50,"hooks":{"Stop":[{"hooks":[{"command":"say \\u0041"}]}]}}',
  '{\r\n\t"allow": ["a",  "b"],\r\n\t"hooks": {\r\n\t\t"Stop": [ {"hooks": []} ]\r\n\t}\r\n}\r\n',
  '{"hooks": {"Old": []}, "hooks": {"New": []}}',
])("a second install changes nothing, and uninstall restores every byte of %j", (text) => {
  const installed = reconcile(text, WANTED, true);
  expect(JSON.parse(installed).hooks.PreToolUse).toEqual([{ hooks: [ours] }]);
  expect(reconcile(installed, WANTED, true)).toBe(installed);
  expect(reconcile(installed, [], true)).toBe(text);
});

test("new lines follow the file's indentation and line ends", () => {
  const installed = reconcile('{\r\n\t"a": 1\r\n}', WANTED, false);
  expect(installed).toBe(JSON.stringify(JSON.parse(installed), null, "\t").replaceAll("\n", "\r\n"));
});

test("a stale entry is replaced where it stands, and a duplicate goes", () => {
  const groups = [{ hooks: [old, theirs] }, { hooks: [theirs] }, { hooks: [old] }];
  expect(groupsAfter(groups, gate)).toEqual([{ hooks: [ours, theirs] }, { hooks: [theirs] }]);
});

test("an entry loses a matcher that narrows it, and the user's hook keeps it", () => {
  expect(groupsAfter([{ matcher: "Bash", hooks: [ours] }], gate)).toEqual([{ hooks: [ours] }]);
  expect(groupsAfter([{ matcher: "Bash", hooks: [theirs, old] }], gate)).toEqual([
    { matcher: "Bash", hooks: [theirs] },
    { hooks: [ours] },
  ]);
});

test("where trust goes by position, the groups after ours keep theirs", () => {
  const groups = [{ hooks: [ours] }, { hooks: [theirs] }, { hooks: [old] }, { hooks: [old] }];
  expect(groupsAfter(groups, [], true)).toEqual([{ hooks: [] }, { hooks: [theirs] }]);
  expect(groupsAfter(groups, [], false)).toEqual([{ hooks: [theirs] }]);
});

test.each([
  ["opsbot-core gate check", true],
  ["node /a/opsbot-core.mjs cold-start --write 2>&1 || true", true],
  ['cd "$CLAUDE_PROJECT_DIR" && OPSBOT_ROOT=/b .claude/skills/opsbot-core/scripts/opsbot-core gate check', true],
  ["'/a b/opsbot-core' -C /bot hook event", true],
  ["opsbot-core nudge --now", false],
  ["opsbot-core hook status", false],
  ["lint && opsbot-core gate check", false],
  ["echo opsbot-core gate check", false],
  ["/a/my-opsbot-core gate check", false],
  ["true", false],
])("%s is ours: %s", (command, expected) => {
  expect(isOurs(command)).toBe(expected);
});

test("what we write is known as ours, whatever the path holds", () => {
  const unit = fc.constantFrom(..."a '\"\\$();&|\n=-<>".split(""));
  const known = (folder, setup) => isOurs(`${setup.execInProject(`${folder}/scripts/opsbot-core`)} gate check`);
  fc.assert(
    fc.property(fc.string({ unit }), fc.constantFrom(...Object.values(CLIENTS).map(({ hooks }) => hooks)), known),
  );
});
