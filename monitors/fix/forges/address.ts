/** Where a repository is, and the token for it. */
export interface Address {
  forge: "GitHub" | "Gitea";
  /** Without a slash at the end. */
  url: string;
  /** `owner/name`. */
  repo: string;
  branch: string;
  /** Throws when there is none, so that a loop can be listed without one. */
  token: () => string;
}

interface Given {
  url: string;
  repo: string;
  branch: string;
  key?: string | undefined;
}

/** Checks the options of a loop file, which may be plain JavaScript. `variables` may hold the token. */
export function addressOf(forge: Address["forge"], { url, repo, branch, key }: Given, variables: string[]): Address {
  // No value is quoted: the usual mistake is a clone URL, which may have a token in it.
  if (typeof repo !== "string" || !/^\w[\w.-]*\/(?!\.+$)[\w.-]+$/.test(repo)) {
    throw new Error(`${forge}: repo must be "owner/name".`);
  }
  if (typeof branch !== "string" || !branch) throw new Error(`${forge}: branch must name the base branch.`);
  if (!/^https?:\/\/[^@?#]+$/i.test(url) || !URL.canParse(url)) {
    throw new Error(`${forge}: the URL must start with https:// or http://, and hold no user, password or query.`);
  }
  const token = () => {
    const found = [key, ...variables.map((name) => process.env[name])].map((each) => each?.trim()).find(Boolean);
    if (!found) throw new Error(`${forge}: there is no token. Pass key, or set ${variables.join(" or ")}.`);
    if (/[^!-~]/.test(found))
      throw new Error(`${forge}: the token has a space, a line break or a non-ASCII character.`);
    return found;
  };
  return { forge, url: new URL(url).href.replace(/\/+$/, ""), repo, branch, token };
}
