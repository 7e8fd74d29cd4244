import { afterAll, beforeAll, expect, test } from "vitest";
import { Gitea } from "../../monitors/fix/forges/gitea.ts";
import { sensors } from "../../monitors/fix/sensors/index.ts";
import { makeProject } from "../support/fix.ts";
import { until } from "../support/until.ts";
import { startGitea } from "./support/gitea.js";

let gitea;
beforeAll(async () => {
  gitea = await startGitea();
});
afterAll(() => gitea?.stop());

async function setUp(name) {
  const repository = await gitea.addRepository(name, { "a.js": "one\n" });
  const using = (key) => new Gitea({ url: `${gitea.url}/`, repo: repository.repo, branch: "main", key });
  const git = using(gitea.tokens.owner);
  const open = async (branch, label) => {
    await repository.addBranch(branch);
    return git.openPullRequest({ branch, title: `Fix ${branch}`, body: "<!-- mark -->", label });
  };
  return { ...repository, git, using, open };
}

test("lists a label's pull requests over several pages, and none for a label that does not exist", async () => {
  const { git, as, open } = await setUp("listing");
  const numbers = async (label, state) => (await git.listPullRequests(label, state)).map(({ number }) => number);
  const first = await open("a", "lint");
  expect(first).toMatchObject({ number: 1, branch: "a", body: "<!-- mark -->", labels: ["lint"], fork: false });
  await open("b", "other");
  await open("c", "lint");
  await open("d", "lint");
  expect(await numbers("other", "open")).toEqual([2]);
  expect(await numbers("new", "open")).toEqual([]);

  const twin = await as("owner", "POST /labels", { name: "lint", color: "000000" });
  await as("owner", "POST /issues/2/labels", { labels: [twin.id] });
  expect(new Set(await numbers("lint", "open"))).toEqual(new Set([1, 2, 3, 4]));
  expect(await as("owner", "GET /labels?page=2")).toHaveLength(1);

  await git.setBody(1, "Edited");
  expect(await git.getPullRequest(1)).toEqual({ ...first, body: "Edited" });
  await as("owner", "PATCH /pulls/4", { state: "closed" });
  const merge = () => as("owner", "POST /pulls/1/merge", { Do: "merge", delete_branch_after_merge: true });
  await until("Gitea has merged it", () => merge().then(() => true));
  expect((await git.listPullRequests("lint", "closed")).toSorted((a, b) => a.number - b.number)).toMatchObject([
    { number: 1, state: "merged", branch: "a" },
    { number: 4, state: "closed" },
  ]);
});

test("lists comments of all three kinds, without drafts", async () => {
  const { git, as, open } = await setUp("comments");
  await open("a", "lint");
  const review = (user, event, body, comments: object[] = []) =>
    as(user, "POST /pulls/1/reviews", { event, body, comments });
  for (const body of ["First", "Second", "Third"]) await as("stranger", "POST /issues/1/comments", { body });
  await review("writer", "COMMENT", "", [{ path: "a.txt", new_position: 2, body: "This line" }]);
  await review("writer", "COMMENT", "In general");
  const { id } = await review("writer", "REQUEST_CHANGES", "Never mind");
  await as("owner", `POST /pulls/1/reviews/${id}/dismissals`, { message: "" });
  await review("owner", "PENDING", "A draft", [{ path: "a.txt", new_position: 1, body: "A draft's line" }]);
  const comments = await git.listComments(1);
  expect(new Set(comments.map((each) => each.id)).size).toBe(6);
  expect(Object.fromEntries(comments.map((each) => [each.body, each]))).toMatchObject({
    First: { author: "stranger", bot: false },
    Third: { author: "stranger" },
    "This line": { author: "writer", file: "a.txt", line: 2, resolved: false },
    "In general": { resolved: false },
    "Never mind": { resolved: true },
  });
});

test("tells who may write, and names the cause when it cannot", async () => {
  const { git, using } = await setUp("access");
  const answers = await Promise.all(["owner", "writer", "stranger", "gone"].map((user) => git.canWrite(user)));
  expect(answers).toEqual([true, true, false, false]);
  await expect(using(gitea.tokens.writer).canWrite("owner")).rejects.toThrow(/403.*repo admins can query/);
  await expect(using("expired").getPullRequest(1)).rejects.toThrow("the token is wrong or has expired");
  await expect(git.getPullRequest(9)).rejects.toThrow(/404 to GET .*pulls\/9/);
  await expect(using(undefined).setBody(1, "")).rejects.toThrow("Pass key, or set GITEA_TOKEN");
});

test("with no key, a public repository is sensed, and no agent is paid for what could not be pushed", async () => {
  const { repo } = await setUp("public");
  const { loop, agent } = makeProject();
  const git = new Gitea({ url: gitea.url, repo: `${gitea.url}/${repo}.git`, branch: "main" });
  const keyless = loop({ sensor: sensors.grep({ pattern: "one" }), config: { git } });
  expect((await keyless.run({ dryRun: true })).signals).toHaveLength(1);
  expect(await keyless.run()).toMatchObject({ status: "error", summary: expect.stringContaining("there is no token") });
  expect(agent.told).toEqual([]);
  const hidden = new Gitea({ url: gitea.url, repo: "owner/private", branch: "main" });
  await expect(hidden.getPullRequest(1)).rejects.toThrow(/404.*there is no token/);
});
