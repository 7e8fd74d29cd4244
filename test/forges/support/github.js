import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { expect, onTestFinished } from "vitest";
import { checkedReply, checkRequest } from "./openapi.js";

export const TOKEN = "token-for-the-stand-in";
const NOT_FOUND = [404, { message: "Not Found" }];

/**
 * A stand-in for GitHub Enterprise Server with one repository. The test fails if a REST request or reply departs from
 * GitHub's description. `mishaps` has, by operation id, what befalls its next requests: a `{status, headers, message}`
 * refusal, `"lost"` (done, but with no reply) or `"cut"` (half a reply).
 */
export async function startGithub() {
  const state = { pulls: [], labels: [], comments: [], lines: [], reviews: [], threads: [], permissions: {} };
  /** @type {Record<string, any>} */
  const github = { ...state, url: "", mishaps: {}, asked: [] };
  const departures = [];

  async function respond(request, response) {
    const body = JSON.parse((await text(request)) || "null");
    const json = { "content-type": "application/json" };
    if (request.url === "/api/graphql") return response.writeHead(200, json).end(threadsPage(github, body));
    const url = new URL(request.url.replace(/^\/api\/v3/, ""), github.url);
    const { operation, values } = checkRequest(request.method, url, body);
    github.asked.push(operation.operationId);
    const known = request.headers.authorization === `token ${TOKEN}`;
    const mishap = known ? github.mishaps[operation.operationId]?.shift() : { status: 401, message: "Bad credentials" };
    const [status, whole] = mishap?.status
      ? [mishap.status, { message: mishap.message }]
      : OPERATIONS[operation.operationId](github, values, body);
    const { page, link } =
      request.method === "GET" && Array.isArray(whole) ? pageOf(whole, values, url) : { page: whole };
    const reply = JSON.stringify(checkedReply(operation, status, page));
    if (mishap === "lost") return response.destroy();
    response.writeHead(status, { ...json, ...(link && { link }), ...mishap?.headers });
    return mishap === "cut" ? response.write(reply.slice(0, 9), () => response.destroy()) : response.end(reply);
  }

  const server = createServer((request, response) => {
    respond(request, response).catch((error) => {
      departures.push(`${request.method} ${request.url}: ${error.message}`);
      response.writeHead(400).end(error.message);
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  github.url = `http://127.0.0.1:${server.address().port}/api/v3`;
  onTestFinished(() => {
    server.close().closeAllConnections();
    expect(departures).toEqual([]);
  });
  return github;
}

export function addPull({ pulls }, fields = {}) {
  const number = pulls.length + 1;
  const [head, base] = [`branch-${number}`, "main"].map((ref) => ({ ref, repo: { id: 1 } }));
  const html_url = `https://github.test/acme/shop/pull/${number}`;
  pulls.push({ id: 1000 + number, number, html_url, state: "open", labels: [], head, base, ...fields });
  return pulls.at(-1);
}

const labelled = (pull, wanted) => pull.labels.some(({ name }) => name.toLowerCase() === wanted.toLowerCase());
const found = (value) => (value ? [200, value] : NOT_FOUND);

const OPERATIONS = {
  "repos/get": (_, { repo }) => found(repo === "shop" && { clone_url: "https://github.test/acme/shop.git" }),
  "pulls/list": ({ pulls }, { state = "open", head }) => [
    200,
    pulls.filter((pull) => pull.state === state && (!head || head === `acme:${pull.head.ref}`)).reverse(),
  ],
  "pulls/get": ({ pulls }, { pull_number }) => found(pulls[pull_number - 1]),
  "pulls/update": ({ pulls }, { pull_number }, body) => [200, Object.assign(pulls[pull_number - 1], body)],
  "pulls/create"(github, _, { title, body, head, base }) {
    const refusal = (error) => [422, { message: "Validation Failed", errors: [error] }];
    if (base !== "main") return refusal({ field: "base", code: "invalid" });
    if (github.pulls.some((pull) => pull.head.ref === head)) return refusal({ code: "custom" });
    return [201, addPull(github, { title, body, head: { ref: head, repo: { id: 1 } } })];
  },
  "issues/list-for-repo": ({ pulls }, { state, labels }) => [
    200,
    pulls.filter((pull) => pull.state === state && labelled(pull, labels)).map(({ number }) => ({ number })),
  ],
  "issues/get-label": ({ labels }, { name }) => found(labels.find((label) => label.name === name)),
  "issues/create-label": ({ labels }, _, body) =>
    labels.some(({ name }) => name === body.name)
      ? [422, { message: "Validation Failed", errors: [{ field: "name", code: "already_exists" }] }]
      : [201, labels[labels.push(body) - 1]],
  "issues/add-labels"({ pulls }, { issue_number }, { labels }) {
    pulls[issue_number - 1].labels = labels.map((name) => ({ name }));
    return [200, pulls[issue_number - 1].labels];
  },
  "issues/list-comments": ({ comments }) => [200, comments],
  "pulls/list-review-comments": ({ lines }) => [200, lines],
  "pulls/list-reviews": ({ reviews }) => [200, reviews],
  "repos/get-collaborator-permission-level": ({ permissions }, { username }) =>
    found(permissions[username] && { permission: permissions[username] }),
};

function pageOf(items, { page = 1, per_page = 30 }, url) {
  const size = Math.min(per_page, 100);
  url.searchParams.set("page", page + 1);
  const link = items.length > page * size && `<${url}>; rel="next"`;
  return { page: items.slice((page - 1) * size, page * size), link };
}

/** One thread a page. The description does not cover GraphQL. */
function threadsPage({ threads }, { variables }) {
  const index = Number(variables.after);
  const nodes = threads
    .slice(index, index + 1)
    .map(({ isResolved, start }) => ({ isResolved, comments: { nodes: [{ id: start }] } }));
  const pageInfo = { hasNextPage: index + 1 < threads.length, endCursor: String(index + 1) };
  return JSON.stringify({ data: { repository: { pullRequest: { reviewThreads: { nodes, pageInfo } } } } });
}
