import * as z from "zod/mini";
import { messageOf } from "../../../src/monitor-api.ts";
import type { GitSource, PullRequest, Remote, ReviewComment } from "../contracts.ts";
import { addressOf, loginOf, parseRepo, requireToken } from "./address.ts";
import { Api } from "./api.ts";
import { githubComments } from "./github-comments.ts";
import { carrying, hasWriteAccess, Label, NEW_LABEL, Pull, pullRequestOf } from "./replies.ts";

export interface GithubOptions {
  /** `owner/name`, or the repository's URL. */
  repo: string;
  /** The base branch. */
  branch: string;
  /** By default `GITHUB_TOKEN`, then `GH_TOKEN`. */
  key?: string | undefined;
  /** Such as `https://HOST/api/v3` for GitHub Enterprise Server. By default that of `repo`'s host, then `GITHUB_API_URL`, then github.com's. */
  baseUrl?: string | undefined;
}

const Repository = z.object({ clone_url: z.string() });
const Issues = z.array(z.object({ number: z.number() }));

export class Github implements GitSource {
  readonly id: string;
  readonly branch: string;
  readonly #api: Api;

  constructor(options: GithubOptions) {
    const { origin = "https://github.com" } = parseRepo("GitHub", options.repo);
    const enterprise = /\/\/(www\.)?github\.com$/i.test(origin) ? undefined : `${origin}/api/v3`;
    const url = options.baseUrl ?? enterprise ?? (process.env.GITHUB_API_URL || "https://api.github.com");
    const address = addressOf("GitHub", { ...options, url }, ["GITHUB_TOKEN", "GH_TOKEN"]);
    this.#api = new Api(address, address.url);
    this.id = `${address.url}/${address.repo}`.toLowerCase();
    this.branch = options.branch;
  }

  async remote(): Promise<Remote> {
    const { clone_url } = await this.#api.call("GET /repos/{owner}/{repo}", {}, Repository);
    return { url: clone_url, ...loginOf(this.#api.address) };
  }

  requireWriting(): void {
    requireToken(this.#api.address);
  }

  async listPullRequests(label: string, state: "open" | "closed"): Promise<PullRequest[]> {
    // Pull requests cannot be asked for by label. Issues can, and tell how far back a long history must be read.
    const first = { labels: label, state, sort: "created", direction: "asc", per_page: 1 };
    const [oldest] =
      state === "open" ? [{ number: 0 }] : await this.#api.call("GET /repos/{owner}/{repo}/issues", first, Issues);
    if (!oldest) return [];
    const newestFirst = { state, sort: "created", direction: "desc" };
    const enough = ({ number }: { number: number }) => number <= oldest.number;
    return carrying(label, await this.#api.list("GET /repos/{owner}/{repo}/pulls", newestFirst, Pull, enough));
  }

  async getPullRequest(number: number): Promise<PullRequest> {
    return pullRequestOf(await this.#api.call("GET /repos/{owner}/{repo}/pulls/{number}", { number }, Pull));
  }

  async openPullRequest(wanted: { branch: string; title: string; body: string; label: string }): Promise<PullRequest> {
    const { branch, title, body, label } = wanted;
    await this.#ensureLabel(label);
    const values = { head: branch, base: this.branch, title, body };
    const pull = await this.#api.callOnce("POST /repos/{owner}/{repo}/pulls", values, Pull).catch(async (error) => {
      // Only the reply may have been lost, and a pull request that is left without its label claims nothing.
      const head = `${this.#api.address.repo.split("/")[0]}:${branch}`;
      const [made] = await this.#api.list("GET /repos/{owner}/{repo}/pulls", { head }, Pull).catch(() => []);
      if (!made) throw error;
      return made;
    });
    return pullRequestOf({ ...pull, labels: await this.#labelOrClose(pull, label) });
  }

  async setBody(number: number, body: string): Promise<void> {
    await this.#api.call("PATCH /repos/{owner}/{repo}/pulls/{number}", { number, body }, Pull);
  }

  listComments(number: number): Promise<ReviewComment[]> {
    return githubComments(this.#api, number);
  }

  canWrite(user: string): Promise<boolean> {
    return hasWriteAccess(this.#api, user);
  }

  async #ensureLabel(name: string): Promise<void> {
    if (await this.#api.find("GET /repos/{owner}/{repo}/labels/{name}", { name }, Label)) return;
    await this.#api.call("POST /repos/{owner}/{repo}/labels", { name, ...NEW_LABEL }, Label).catch((error) => {
      if (!messageOf(error).includes("already_exists")) throw error;
    });
  }

  /** The loop would never find it without the label, and would open another beside it on every run. */
  async #labelOrClose({ number, html_url }: z.infer<typeof Pull>, label: string) {
    try {
      const route = "POST /repos/{owner}/{repo}/issues/{number}/labels";
      return await this.#api.call(route, { number, labels: [label] }, z.array(Label));
    } catch (error) {
      const closing = this.#api.call("PATCH /repos/{owner}/{repo}/pulls/{number}", { number, state: "closed" }, Pull);
      const outcome = (await closing.catch(() => undefined)) ? "so it was closed" : `so label it "${label}" by hand`;
      throw new Error(`${html_url} could not be labelled, ${outcome}. ${messageOf(error)}`, { cause: error });
    }
  }
}
