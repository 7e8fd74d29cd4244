import { appendFileSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { schema } from "../../../../../monitors/review/options.ts";
import { decideReview, isRequest } from "../../../../../monitors/review/trigger/decide.ts";
import { advance, EMPTY_TALLY, reviewed } from "../../../../../monitors/review/trigger/tally.ts";
import { makeTranscript, recorded, row } from "../../../../support/transcript.ts";

const LOOP = { prompt: "/loop Verify the inputs." };
const tallyOf = (...rows) => advance(EMPTY_TALLY, makeTranscript(...rows).source, LOOP);
const times = (amount, ...rows) => Array.from({ length: amount }, () => rows).flat();
const cycle = (records, ...rows) => [
  row.shell("'/opt/my tools/opsbot-core' cycle begin"),
  ...rows,
  row.shell(`opsbot-core cycle end --records ${records} --summary "git push; done"`),
];

test.each([
  [{ turns: 4, checks: 1, commits: 1, edits: 20 }, {}, false],
  [{ turns: 5 }, {}, false],
  [{ turns: 5, checks: 1 }, {}, true],
  [{ turns: 5, corrections: 1 }, {}, true],
  [{ turns: 5, commits: 1 }, {}, true],
  [{ turns: 5, edits: 8 }, {}, true],
  [{ turns: 14, edits: 7 }, {}, false],
  [{ turns: 15 }, {}, true],
  [{ turns: 9, checks: 1 }, { smart_trigger: false }, false],
  [{ turns: 10 }, { smart_trigger: false }, true],
  [{ turns: 1, longestRun: 29 }, {}, false],
  [{ turns: 0, longestRun: 30 }, { smart_trigger: false }, true],
])("%j with %j is due: %s", (counts, options, due) => {
  expect(decideReview({ ...EMPTY_TALLY, ...counts }, schema.parse(options)).due).toBe(due);
});

test.each([
  ["Please double-check the totals", 1, 0],
  ["帮我检查一下", 1, 0],
  ["这样对不对", 1, 0],
  ["No, use the other one", 0, 1],
  ["That’s wrong", 0, 1],
  ["你搞错了", 0, 1],
  ["The total looks wrong", 0, 1],
  ["Redo the last part", 0, 1],
  ["重新来", 0, 1],
  ["再想想", 0, 1],
  ["诊断一下", 1, 0],
  ["No problem. Add a preview and a checkbox", 0, 0],
  ["Add this:\n```\nverify(undo)\n```\n> you forgot", 0, 0],
  ["Run review ack 1", 0, 0],
])("%j has %i checks and %i corrections", (prompt, checks, corrections) => {
  expect(tallyOf(row.prompt(prompt))).toMatchObject({ turns: 1, checks, corrections });
});

test("a prompt that asks for a review is no turn, by whichever words are set", () => {
  const { source } = makeTranscript(row.prompt("Look!"), row.prompt("Look!"), row.prompt("overwatch"));
  expect(advance(EMPTY_TALLY, source, LOOP).turns).toBe(2);
  expect(advance(EMPTY_TALLY, source, LOOP, ["look"]).turns).toBe(1);
});

test.each([
  ["cd a && git -C 'my dir' push origin", 1],
  ["A=1 /usr/bin/git commit -m 'x'", 1],
  ["git log --grep commit; echo git push", 0],
  ['opsbot-core review answer 1 fixed --note "ran; git commit -a"', 0],
])("%j has %i commits", (command, commits) => {
  expect(tallyOf(row.shell(command)).commits).toBe(commits);
});

test("a request by hand is the whole prompt, and no turn", () => {
  expect([" Overwatch\n", "second opinion.", "第二意见"].every((prompt) => isRequest(prompt))).toBe(true);
  expect(isRequest("fix overwatch")).toBe(false);
  expect(tallyOf(row.prompt("second opinion"))).toMatchObject({ turns: 0, checks: 0 });
});

test("an idle bot, and one that only answers its review, count nothing", () => {
  const prompts = [
    row.prompt(LOOP.prompt),
    row.prompt("Verify the inputs.", { isMeta: true, turnOrigin: "scheduled" }),
  ];
  const answering = cycle(
    1,
    row.result("You forgot to verify; git push"),
    row.shell("opsbot-core review ack --sha256 ab"),
  );
  const tally = tallyOf(...prompts.flatMap((prompt) => [prompt, ...cycle(0), prompt, ...answering]));
  expect(tally).toMatchObject({ turns: 0, checks: 0, corrections: 0, commits: 0 });
});

test("each working cycle is one turn, with or without a prompt of its own", () => {
  expect(tallyOf(row.prompt(LOOP.prompt), ...cycle(2, row.edit()), ...cycle(0), ...cycle('"1"')).turns).toBe(2);
  expect(tallyOf(row.prompt("Run one now."), ...cycle(1)).turns).toBe(1);
});

test("a long run is due in mid-turn, and again after as many edits as before", () => {
  const { source, add } = makeTranscript(row.prompt("Port it all."), ...times(30, row.edit()));
  const at = advance(EMPTY_TALLY, source);
  expect(decideReview(at, schema.parse({}))).toEqual({ due: true, reason: "30 edits from one prompt" });
  add(...times(4, row.edit()));
  const left = reviewed(advance(at, source), at);
  expect(left).toMatchObject({ turns: 0, edits: 4, longestRun: 4 });
  add(...times(26, row.edit()));
  expect(advance(left, source).longestRun).toBe(30);
  expect(tallyOf(...times(2, row.prompt("Go."), ...times(20, row.edit()))).longestRun).toBe(20);
});

test.each(["claude", "codex"] as const)("a real %s session counts the same however it arrives", (client) => {
  const source = { ...makeTranscript().source, client };
  const bytes = readFileSync(recorded(`${client}-session`));
  let tally = EMPTY_TALLY;
  for (let at = 0; at < bytes.length; at += 701) {
    appendFileSync(source.transcript, bytes.subarray(at, at + 701));
    tally = advance(tally, source);
  }
  expect(tally).toEqual(advance(EMPTY_TALLY, source));
  expect(tally).toMatchObject({ turns: 3, edits: 1, corrections: 1, commits: 1, checks: 0, offset: bytes.length });
});

test.each([1, 5])("a transcript of 3 turns replaced by one of %i is counted afresh", (turns) => {
  const { source, replace } = makeTranscript(...times(3, row.prompt("old")));
  const at = advance(EMPTY_TALLY, source);
  replace(...times(turns, row.prompt("new")));
  expect(reviewed(advance(at, source), at).turns).toBe(turns);
});
