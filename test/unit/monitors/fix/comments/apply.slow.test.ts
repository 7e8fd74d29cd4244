import { expect, onTestFinished, test, vi } from "vitest";
import { HOUR, MINUTE } from "../../../../../src/system/time.ts";
import { makeProject, mend } from "../../../../support/fix.ts";

/** A project with one open pull request, and an agent that adds a line each time it is asked. */
function underReview() {
  const project = makeProject();
  const branch = "control-loop/no-bad-lines-1";
  project.git("branch", branch);
  void project.forge.openPullRequest({ branch, title: "A fix", body: "Its text.", label: "no-bad-lines" });
  project.agent.script = () => "echo done >> notes";
  return { ...project, pr: project.forge.prs[0] };
}

test("a writer's comment is applied once, even by two runs at once, and nobody else's", async () => {
  const { loop, forge, agent, fileIn } = underReview();
  forge.comment(1, "Add a note.", { file: "a.txt", line: 1 });
  forge.comment(1, "Unwanted.", { author: "stranger" });
  forge.comment(1, "Unwanted.", { bot: true });
  forge.comment(1, "Unwanted.", { resolved: true });
  expect(await Promise.all([loop().applyPrComments(1), loop().applyPrComments(1)])).toMatchObject([
    { status: "comments-applied", comments: ["c1"] },
    { status: "no-new-comments" },
  ]);
  expect(agent.told).toEqual([expect.stringMatching(/push\.\n\nowner on a\.txt:1:\n> Add a note\.$/)]);
  expect(fileIn(1, "notes")).toBe("done");
});

test("a comment that was pushed but not recorded is not applied again", async () => {
  const { loop, forge, agent, pr } = underReview();
  forge.comment(1, "Add a note.");
  vi.spyOn(forge, "setBody").mockRejectedValueOnce(new Error("502"));
  expect((await loop().applyPrComments(1)).status).toBe("comments-applied");
  expect((await loop().applyPrComments(1)).status).toBe("no-new-comments");
  expect(agent.told).toHaveLength(1);
  expect(pr.body).toContain('"comments":["c1"]');
});

test("a comment and an edit that come while the agent works are kept", async () => {
  const { loop, forge, agent, pr } = underReview();
  forge.comment(1, "Thanks!");
  agent.script = () => {
    forge.comment(1, "One more.");
    pr.body += " Edited.";
    return "true";
  };
  expect(await loop().applyPrComments(1)).toMatchObject({ status: "no-changes", comments: ["c1"] });
  expect(pr.body).toContain("Its text. Edited.");
  expect((await loop().applyPrComments(1)).comments).toEqual(["c2"]);
});

test("failing tests and a branch that has moved push nothing and lose no comment", async () => {
  const { loop, forge, git, pr } = underReview();
  forge.comment(1, "Add a note.");
  expect((await loop({ config: { hooks: { verify: "false" } } }).applyPrComments(1)).status).toBe("fix-failed");
  const theirs = git(
    "-c",
    "user.name=o",
    "-c",
    "user.email=o@o",
    "commit-tree",
    "-p",
    "main",
    "-m",
    "x",
    "main^{tree}",
  );
  const preCommit = () => git("update-ref", `refs/heads/${pr.branch}`, theirs);
  expect((await loop({ config: { hooks: { preCommit } } }).applyPrComments(1)).status).toBe("error");
  expect(git("rev-parse", pr.branch)).toBe(theirs);
  expect((await loop().applyPrComments(1)).status).toBe("comments-applied");
  expect(git("rev-parse", `${pr.branch}^`)).toBe(theirs);
});

test("poll waits longer each time the same comments fail, but not for a new one or when asked", async () => {
  const { loop, forge, agent } = underReview();
  const send = vi.fn(async () => {});
  const polling = loop({ config: { notifications: { key: "k", onFailure: () => "failed", send } } });
  vi.useFakeTimers({ toFake: ["Date"] });
  onTestFinished(() => void vi.useRealTimers());
  async function pollAfter(span) {
    vi.setSystemTime(Date.now() + span);
    return (await polling.poll().next()).value.status;
  }
  forge.comment(1, "Do the impossible.");
  agent.script = () => "false";
  expect(await pollAfter(0)).toBe("error");
  expect(await pollAfter(14 * MINUTE)).toBe("skipped");
  expect(await pollAfter(MINUTE)).toBe("error");
  expect(await pollAfter(HOUR - MINUTE)).toBe("skipped");
  expect([agent.told.length, send.mock.calls.length]).toEqual([2, 2]);
  expect((await polling.applyPrComments(1)).status).toBe("error");

  forge.comment(1, "Or add a note.");
  agent.script = () => "echo done >> notes";
  expect(await pollAfter(0)).toBe("comments-applied");
  expect(agent.told.at(-1)).toMatch(/impossible.*add a note/s);
});

test("/feedback is kept, and joins later instructions", async () => {
  const { loop, forge, agent, git, pr, fileIn } = underReview();
  agent.script = () => "true";
  forge.comment(1, "/feedback Keep names.\r\nAlways.");
  forge.comment(1, "/feedbacks are not this");
  await loop().applyPrComments(1);
  expect(fileIn(1, ".github/control-loop/memory-no-bad-lines.md")).toBe(
    "# Feedback for no-bad-lines\n\n- Keep names.\n  Always.",
  );
  forge.comment(1, "/feedback Unwanted.", { author: "stranger" });
  agent.script = mend;
  await loop().run();
  expect(agent.told[1]).toMatch(/keep to this:\n\n- Keep names\.\n {2}Always\.$/);

  git("update-ref", "refs/heads/main", pr.branch);
  pr.state = "merged";
  forge.prs[1].state = "closed";
  await loop().run();
  expect(agent.told[2].match(/- Keep names/g)).toHaveLength(1);
});

test.for([
  [{ labels: ["other"] }, "wrong-loop"],
  [{ fork: true }, "wrong-loop"],
  [{ branch: "a-persons-work" }, "wrong-loop"],
  [{ state: "merged" }, "skipped"],
])("a pull request with %j is left alone", async ([change, status]) => {
  const { loop, forge, agent, pr } = underReview();
  forge.comment(1, "Add a note.");
  Object.assign(pr, change);
  expect((await loop().applyPrComments(1)).status).toBe(status);
  expect(agent.told).toEqual([]);
});

test.for([
  ["the agent", "false"],
  ["the tests", "touch broken"],
])("a comment on which %s fails holds back no other", async ([, impossible]) => {
  const { loop, forge, agent, fileIn, git, pr } = underReview();
  for (const body of ["First.", "Do the impossible.", "Third."]) forge.comment(1, body);
  agent.script = (told) => (told.includes("impossible") ? impossible : `echo ${/> (\w+)/.exec(told)[1]} >> notes`);
  const apply = () => loop({ config: { hooks: { verify: "! test -e broken" } } }).applyPrComments(1);
  expect(await apply()).toMatchObject({
    status: "comments-applied",
    comments: ["c1", "c3"],
    summary: expect.stringContaining("1 failed"),
  });
  expect([fileIn(1, "notes"), git("ls-tree", "--name-only", pr.branch)]).toEqual(["First\nThird", "a.txt\nnotes"]);
  expect((await apply()).status).toMatch(/error|fix-failed/);
  expect(agent.told).toHaveLength(5);
});
