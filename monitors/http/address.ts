import { Fault } from "../../src/monitor-api.ts";

const VARIABLE = /\$\{([A-Za-z_]\w*)\}/g;

/** A URL as it may be shown: no user, password, query or fragment, and no part of the path that looks like a token. */
export function labelOf(template: string): string {
  const bare = template.replace(/^(\w+:\/\/)?[^/?#]*@/, "$1").replace(/[?#].*/s, "");
  const [, origin = "", path = ""] = /^((?:\w+:\/\/)?[^/]*)(.*)$/s.exec(bare) ?? [];
  return origin + path.replace(/[^/]{16,}/g, (part) => (/[\dA-Z]/.test(part.replace(VARIABLE, "")) ? "…" : part));
}

/** One that starts with a variable can be judged only once that is filled in. */
export function isAddress(template: string): boolean {
  return template.startsWith("${") || parse(template.replace(VARIABLE, "1")) !== undefined;
}

/** The URL with each `${NAME}` filled in. */
export function addressOf(template: string, variables: Record<string, string | undefined>, secretsFile: string): URL {
  const filled = template.replace(VARIABLE, (_, name: string, at: number) => {
    const value = variables[name];
    if (!value) throw new Fault("refused", `${name} is not set. Add it to ${secretsFile}.`);
    const isUserInfo = /^\w+:\/\/[^/]*$/.test(template.slice(0, at)) && /^[^/]*@/.test(template.slice(at));
    if (isUserInfo) return encodeURIComponent(value).replaceAll("%3A", ":");
    return template.slice(0, at).includes("?") ? encodeURIComponent(value) : value;
  });
  const url = parse(filled);
  if (!url) throw new Fault("refused", `${labelOf(template)} is not an http or https URL. Check ${secretsFile}.`);
  return url;
}

export function parse(text: string, base?: URL): URL | undefined {
  const url = URL.canParse(text, base?.href) ? new URL(text, base) : undefined;
  return url?.protocol === "http:" || url?.protocol === "https:" ? url : undefined;
}
