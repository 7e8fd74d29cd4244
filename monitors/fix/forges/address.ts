import type { Remote } from "../contracts.ts";

/** Where a repository is, and the token for it. */
export interface Address {
  forge: "GitHub" | "Gitea";
  /** Without a slash at the end. */
  url: string;
  /** `owner/name`. */
  repo: string;
  branch: string;
  /** A public repository can be read without one. */
  token: () => string | undefined;
  /** What to say where one is needed and there is none. */
  noToken: string;
}

interface Given {
  url: string;
  repo: string;
  branch: string;
  key?: string | undefined;
}

const OWNER_AND_NAME = /(\w[\w.-]*\/(?!\.+$)[\w.-]+?)(?:\.git)?\/?$/.source;
const REPO = new RegExp(
  `^(?:(https?://[^/@?#]+)(?:/[\\w.-]+)*/|(?:ssh://)?\\w+@([\\w.-]+)(?::\\d+/|[:/]))?${OWNER_AND_NAME}`,
);

/** A repository's `owner/name` and, if it was given as a URL, where the forge's pages are. */
export function parseRepo(forge: Address["forge"], given: unknown): { repo: string; origin?: string } {
  const [, origin, sshHost, repo] = REPO.exec(typeof given === "string" ? given : "") ?? [];
  // No value is quoted, since a URL may have a token in it.
  if (!repo) throw new Error(`${forge}: repo must be "owner/name", or the repository's URL with no password in it.`);
  return { repo, origin: sshHost ? `https://${sshHost}` : origin };
}

/** How git logs in. */
export function loginOf({ token }: Address): Pick<Remote, "auth"> {
  const password = token();
  return password ? { auth: { username: "x-access-token", password } } : {};
}

export function requireToken({ token, forge, noToken }: Address): void {
  if (!token()) throw new Error(`${forge}: ${noToken}.`);
}

/** Checks the options of a loop file, which may be plain JavaScript. `variables` may hold the token. */
export function addressOf(
  forge: Address["forge"],
  { url, repo: given, branch, key }: Given,
  variables: string[],
): Address {
  const { repo } = parseRepo(forge, given);
  if (typeof branch !== "string" || !branch) throw new Error(`${forge}: branch must name the base branch.`);
  if (!/^https?:\/\/[^@?#]+$/i.test(url) || !URL.canParse(url)) {
    throw new Error(`${forge}: the URL must start with https:// or http://, and hold no user, password or query.`);
  }
  const token = () => {
    const found = [key, ...variables.map((name) => process.env[name])].map((each) => each?.trim()).find(Boolean);
    if (found && /[^!-~]/.test(found))
      throw new Error(`${forge}: the token has a space, a line break or a non-ASCII character.`);
    return found;
  };
  const noToken = `there is no token. Pass key, or set ${variables.join(" or ")}`;
  return { noToken, forge, url: new URL(url).href.replace(/\/+$/, ""), repo, branch, token };
}
