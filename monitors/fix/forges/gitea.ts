import * as z from "zod/mini";
import type { GitSource, PullRequest, Remote, ReviewComment } from "../contracts.ts";
import { addressOf, loginOf, requireToken } from "./address.ts";
import { Api } from "./api.ts";
import { giteaComments } from "./gitea-comments.ts";
import { carrying, hasWriteAccess, Label, NEW_LABEL, Pull, pullRequestOf } from "./replies.ts";

export interface GiteaOptions {
  /** Where its pages are, such as `https://git.example.com`. */
  url: string;
  /** `owner/name`, or the repository's URL. */
  repo: string;
  /** The base branch. */
  branch: string;
  /** By default `GITEA_TOKEN`. */
  key?: string | undefined;
}

/** Once a branch is deleted, Gitea has its name only in `label`. */
const GiteaPull = z.pipe(
  z.extend(Pull, { head: z.extend(Pull.shape.head, { label: z.string() }) }),
  z.transform((pull) => ({ ...pull, head: { ...pull.head, ref: pull.head.label } })),
);

export class Gitea implements GitSource {
  readonly id: string;
  readonly branch: string;
  readonly #api: Api;

  constructor(options: GiteaOptions) {
    const address = addressOf("Gitea", options, ["GITEA_TOKEN"]);
    this.#api = new Api(address, `${address.url}/api/v1`);
    this.id = `${address.url}/${address.repo}`.toLowerCase();
    this.branch = options.branch;
  }

  async remote(): Promise<Remote> {
    const { url, repo } = this.#api.address;
    return { url: `${url}/${repo}.git`, ...loginOf(this.#api.address) };
  }

  requireWriting(): void {
    requireToken(this.#api.address);
  }

  async listPullRequests(label: string, state: "open" | "closed"): Promise<PullRequest[]> {
    // Gitea drops a filter that matches no label, so only ids that exist are asked for, and the answer is checked.
    const lists = (await this.#idsOf(label)).map((labels) =>
      this.#api.list("GET /repos/{owner}/{repo}/pulls", { state, labels }, GiteaPull),
    );
    const byId = new Map((await Promise.all(lists)).flat().map((pull) => [pull.id, pull]));
    return carrying(label, [...byId.values()]);
  }

  async getPullRequest(number: number): Promise<PullRequest> {
    return pullRequestOf(await this.#api.call("GET /repos/{owner}/{repo}/pulls/{number}", { number }, GiteaPull));
  }

  async openPullRequest(wanted: { branch: string; title: string; body: string; label: string }): Promise<PullRequest> {
    const { branch, title, body, label } = wanted;
    const [known] = await this.#idsOf(label);
    const create = () => this.#api.callOnce("POST /repos/{owner}/{repo}/labels", { name: label, ...NEW_LABEL }, Label);
    const values = { head: branch, base: this.branch, title, body, labels: [known ?? (await create()).id] };
    return pullRequestOf(await this.#api.callOnce("POST /repos/{owner}/{repo}/pulls", values, GiteaPull));
  }

  async setBody(number: number, body: string): Promise<void> {
    await this.#api.call("PATCH /repos/{owner}/{repo}/pulls/{number}", { number, body }, Pull);
  }

  listComments(number: number): Promise<ReviewComment[]> {
    return giteaComments(this.#api, number);
  }

  canWrite(user: string): Promise<boolean> {
    return hasWriteAccess(this.#api, user);
  }

  /** Gitea lets several labels have one name. */
  async #idsOf(label: string): Promise<number[]> {
    const labels = await this.#api.list("GET /repos/{owner}/{repo}/labels", {}, Label);
    return labels.filter(({ name }) => name.toLowerCase() === label.toLowerCase()).map(({ id }) => id);
  }
}
