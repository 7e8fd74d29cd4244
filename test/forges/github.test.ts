import { inspect } from "node:util";
import { afterEach, describe, expect, test, vi } from "vitest";
import { Github } from "../../monitors/fix/forges/github.ts";
import { addPull, startGithub, TOKEN } from "./support/github.js";
import { checkedReply, checkRequest } from "./support/openapi.js";

const LINT = [{ name: "lint" }];
const WANTED = { branch: "control-loop/lint-1", title: "Fix it", body: "<!-- {mark} -->", label: "lint" };
const GATEWAY = { status: 502, message: "Bad gateway" };
const SECONDARY = {
  status: 403,
  headers: { "retry-after": "1" },
  message: "You have exceeded a secondary rate limit.",
};
const primary = (reset) => ({
  status: 403,
  headers: { "x-ratelimit-remaining": "0", "x-ratelimit-reset": String(Math.floor(reset / 1000)) },
  message: "API rate limit exceeded",
});

async function setUp(options = {}) {
  const server = await startGithub();
  const git = new Github({ repo: "acme/shop", branch: "main", key: TOKEN, baseUrl: server.url, ...options });
  return { server, git, times: (operation) => server.asked.filter((each) => each === operation).length };
}

afterEach(() => vi.unstubAllEnvs());

test("the description refuses requests and replies that GitHub would not know", () => {
  const ask = (method, path, body?) => checkRequest(method, new URL(`http://github.test/repos/a/b${path}`), body);
  expect(() => ask("GET", "/pull")).toThrow("GitHub has no GET");
  expect(() => ask("GET", "/pulls?labels=lint")).toThrow("additionalProperties");
  expect(() => ask("POST", "/pulls", { head: "a" })).toThrow("base");
  expect(() => ask("POST", "/pulls", { head: "a", base: "b", labels: [] })).toThrow("has no labels");
  const { operation } = ask("GET", "/pulls/1");
  expect(() => checkedReply(operation, 200, { state: "merged" })).toThrow("enum");
  expect(() => checkedReply(operation, 201, {})).toThrow("never answers 201");
});

describe("listing", () => {
  test("reads every page, and keeps those with the label in any case", async () => {
    const { server, git, times } = await setUp();
    addPull(server, { labels: [{ name: "Lint" }], title: "First", body: null });
    for (let i = 0; i < 205; i++) addPull(server, { labels: [{ name: "lint-more" }] });
    addPull(server, { labels: LINT, head: { ref: "main", repo: { id: 2 } } });
    addPull(server, { labels: LINT, state: "closed" });
    expect(await git.listPullRequests("lint", "open")).toMatchObject([
      { number: 207, fork: true },
      { number: 1, title: "First", body: "", branch: "branch-1", labels: ["lint"], state: "open", fork: false },
    ]);
    expect(times("pulls/list")).toBe(3);
  });

  test("reads closed ones only as far back as the label goes", async () => {
    const { server, git, times } = await setUp();
    for (let i = 0; i < 300; i++) addPull(server, { state: "closed" });
    expect(await git.listPullRequests("lint", "closed")).toEqual([]);
    server.pulls[150].labels = LINT;
    addPull(server, { labels: LINT, state: "closed", merged_at: "2026-01-01T00:00:00Z" });
    expect(await git.listPullRequests("lint", "closed")).toMatchObject([
      { number: 301, state: "merged" },
      { number: 151, state: "closed" },
    ]);
    expect(times("pulls/list")).toBe(2);
  });

  test.each([["cut"], ["lost"], [GATEWAY]])(
    "asks again after %j, and never takes it for an empty list",
    async (mishap) => {
      const { server, git } = await setUp();
      addPull(server, { labels: LINT });
      server.mishaps["pulls/list"] = Array(4).fill(mishap);
      await expect(git.listPullRequests("lint", "open")).rejects.toThrow(`GET ${server.url}/repos/acme/shop/pulls`);
      expect(await git.listPullRequests("lint", "open")).toHaveLength(1);
    },
  );
});

describe("opening", () => {
  test("makes the label once, labels the pull request, and edits its body", async () => {
    const { server, git, times } = await setUp();
    const pull = await git.openPullRequest(WANTED);
    expect(pull).toMatchObject({ number: 1, branch: WANTED.branch, body: WANTED.body, labels: ["lint"] });
    await git.setBody(1, "Edited");
    expect(await git.getPullRequest(1)).toEqual({ ...pull, body: "Edited" });
    await git.openPullRequest({ ...WANTED, branch: "other" });
    expect([times("issues/create-label"), server.pulls.length]).toEqual([1, 2]);
  });

  test("takes a label that another run has just made", async () => {
    const { server, git } = await setUp();
    server.labels.push(...LINT);
    server.mishaps["issues/get-label"] = [{ status: 404, message: "Not Found" }];
    expect(await git.openPullRequest(WANTED)).toMatchObject({ labels: ["lint"] });
  });

  test("finds and labels a pull request whose reply was lost, and asks for no second one", async () => {
    const { server, git, times } = await setUp();
    addPull(server);
    server.mishaps["pulls/create"] = ["lost"];
    expect(await git.openPullRequest(WANTED)).toMatchObject({ number: 2, labels: ["lint"] });
    expect(times("pulls/create")).toBe(1);
  });

  test("labels the pull request that a killed run left on the branch", async () => {
    const { server, git } = await setUp();
    addPull(server, { head: { ref: WANTED.branch, repo: { id: 1 } } });
    await git.openPullRequest(WANTED);
    expect(server.pulls).toMatchObject([{ labels: LINT }]);
  });

  test("does not ask again after a server's failure", async () => {
    const { server, git, times } = await setUp();
    server.mishaps["pulls/create"] = [GATEWAY];
    await expect(git.openPullRequest(WANTED)).rejects.toThrow(/answered 502 to POST .*pulls: Bad gateway/);
    expect(times("pulls/create")).toBe(1);
  });

  test("closes a pull request that it cannot label", async () => {
    const { server, git } = await setUp();
    server.mishaps["issues/add-labels"] = [{ status: 403, message: "Resource not accessible by integration" }];
    await expect(git.openPullRequest(WANTED)).rejects.toThrow(
      /pull\/1 could not be labelled, so it was closed.*not acc/,
    );
    expect(server.pulls).toMatchObject([{ state: "closed" }]);
  });

  test("names the field that GitHub refused", async () => {
    const { git } = await setUp({ branch: "trunk" });
    await expect(git.openPullRequest(WANTED)).rejects.toThrow(/422.*Validation Failed.*"field":"base"/);
  });
});

describe("rate limits", () => {
  test("waits out a primary and a secondary limit", async () => {
    const { server, git, times } = await setUp();
    server.mishaps["issues/get-label"] = [primary(Date.now())];
    server.mishaps["pulls/create"] = [SECONDARY];
    await git.openPullRequest(WANTED);
    expect([times("issues/get-label"), times("pulls/create"), server.pulls.length]).toEqual([2, 2, 1]);
  });

  test("says when a long limit ends, and does not wait for it", async () => {
    const { server, git } = await setUp();
    server.mishaps["repos/get"] = [primary(Date.parse("2037-01-01T00:00:00Z"))];
    await expect(git.remote()).rejects.toThrow("the rate limit ends at 2037-01-01T00:00:00.000Z");
  });

  test("gives up on a limit that keeps coming back", async () => {
    const { server, git, times } = await setUp();
    server.mishaps["repos/get"] = Array(9).fill({ ...SECONDARY, status: 429 });
    await expect(git.remote()).rejects.toThrow(/secondary rate limit.*try again later/);
    expect(times("repos/get")).toBe(4);
  });
});

test("lists comments of all three kinds, oldest first, without drafts", async () => {
  const { server, git } = await setUp();
  const user = { login: "reviewer", type: "User" };
  const at = (minute) => `2026-01-01T00:0${minute}:00Z`;
  const line = (id, more) => ({ id, node_id: `N${id}`, user, body: "Here", path: "a.js", created_at: at(id), ...more });
  server.comments.push(
    { id: 1, user: { login: "ci[bot]", type: "Bot" }, body: "Built", created_at: at(8) },
    { id: 2, user: null, body: "From a deleted account", created_at: at(8) },
  );
  server.reviews.push(
    { id: 1, user, body: "Rename it", state: "CHANGES_REQUESTED", submitted_at: at(0) },
    { id: 2, user, body: "", state: "APPROVED", submitted_at: at(0) },
    { id: 3, user, body: "A draft", state: "PENDING" },
    { id: 4, user, body: "Never mind", state: "DISMISSED", submitted_at: at(9) },
  );
  server.lines.push(line(1, { line: 7 }), line(2, {}), line(3, { in_reply_to_id: 2 }));
  server.lines.push(line(4, { pull_request_review_id: 3 }));
  server.threads.push({ start: "N1", isResolved: false }, { start: "N2", isResolved: true });
  expect(await git.listComments(1)).toMatchObject([
    { id: "review-1", author: "reviewer", bot: false, body: "Rename it", resolved: false },
    { id: "line-1", file: "a.js", line: 7, resolved: false },
    { id: "line-2", resolved: true },
    { id: "line-3", resolved: true },
    { id: "comment-1", bot: true },
    { id: "review-4", resolved: true },
  ]);
});

test("tells who may write, and does not take a failure for a no", async () => {
  const { server, git } = await setUp();
  Object.assign(server.permissions, { a: "admin", w: "write", r: "read", n: "none" });
  const answers = await Promise.all(["a", "w", "r", "n", "ci[bot]"].map((user) => git.canWrite(user)));
  expect(answers).toEqual([true, true, false, false, false]);
  server.mishaps["repos/get-collaborator-permission-level"] = [{ status: 403, message: "Must have push access" }];
  await expect(git.canWrite("w")).rejects.toThrow("check what the token may do in acme/shop");
});

describe("the token", () => {
  test("comes from key, then GITHUB_TOKEN, then GH_TOKEN, and is missed only when it is needed", async () => {
    const { git } = await setUp({ key: undefined });
    await expect(git.remote()).rejects.toThrow("Pass key, or set GITHUB_TOKEN or GH_TOKEN");
    vi.stubEnv("GH_TOKEN", `${TOKEN}\n`);
    expect(await git.remote()).toEqual({
      url: "https://github.test/acme/shop.git",
      auth: { username: "x-access-token", password: TOKEN },
    });
    vi.stubEnv("GITHUB_TOKEN", "expired");
    await expect(git.remote()).rejects.toThrow("Bad credentials (the token is wrong or has expired)");
    await expect((await setUp()).git.remote()).resolves.toMatchObject({ auth: { password: TOKEN } });
  });

  test("is in no error, and not in the object when that is printed", async () => {
    const { server, git } = await setUp();
    server.mishaps["repos/get"] = [{ status: 403, message: `A proxy refused token ${TOKEN}` }];
    const broken = (await setUp({ key: `${TOKEN}\nmore` })).git;
    const errors = await Promise.all([git, broken].map((each) => each.remote().catch((error) => error)));
    const shown = inspect([git, errors], { depth: null, showHidden: true });
    expect(shown).toMatch(/refused token \[token\].*line break/s);
    expect(shown).not.toContain(TOKEN);
  });
});

test("names what is wrong with its options", async () => {
  await expect(setUp({ repo: "https://me:secret@github.test/acme/shop" })).rejects.toThrow(
    /^(?!.*secret).*repo must be "owner\/name"/,
  );
  await expect(setUp({ branch: undefined })).rejects.toThrow("branch must name the base branch");
  await expect(setUp({ baseUrl: "http://me:secret@127.0.0.1" })).rejects.toThrow("hold no user, password or query");
  await expect((await setUp({ repo: "acme/other" })).git.remote()).rejects.toThrow("the token cannot see acme/other");
});

test.for([
  ["https://github.com/acme/shop.git", "https://api.github.com/acme/shop"],
  ["git@github.com:acme/shop.git", "https://api.github.com/acme/shop"],
  ["acme/shop.git", "https://api.github.com/acme/shop"],
  ["https://git.example.com/acme/shop.js/", "https://git.example.com/api/v3/acme/shop.js"],
  ["ssh://git@git.example.com:22/acme/shop", "https://git.example.com/api/v3/acme/shop"],
])("the repository %s is %s", ([repo, id]) => {
  expect(new Github({ repo, branch: "main" }).id).toBe(id);
});
