export interface Secret {
  name: string;
  /** What it holds, and where to get it. */
  help: string;
}

export type Variables = Readonly<Record<string, string | undefined>>;

export interface Notice {
  event: string;
  incident: string;
  cause: string;
  bot: string;
  host: string;
  text: string;
  /** Where on this service it goes, if not to the place that the secrets name. */
  conversation?: string;
  thread?: string;
  /** Answers to offer as buttons. */
  choices?: readonly string[];
}

export interface Request {
  url: URL;
  headers?: Record<string, string>;
  /** A string is sent as plain text, and anything else as JSON. */
  body: string | object;
}

export interface Answer {
  status: number;
  body: string;
  retryAfter?: string;
}

/** All that differs between chat services. */
export interface Service {
  title: string;
  secrets: readonly Secret[];
  optional?: readonly Secret[];
  /** Whether a text arrives uncut. */
  fits: (text: string) => boolean;
  /** The notice's text fits. */
  request(notice: Notice, variables: Variables): Request;
  /** Whether a 2xx is the service's own receipt. A proxy's login page is a 200 too. */
  confirms(answer: Answer, request: Request): boolean;
  /** Whether a 2xx is a refusal that trying again cannot mend. */
  refuses?(answer: Answer): boolean;
  /** The variables with which a refused message can be sent after all. */
  moved?(answer: Answer): Variables | undefined;
  /** The way to send with a bot's token, for a service whose webhook cannot answer in a conversation. */
  asBot?: Service;
  /** The same request in shell, for when Node is gone. */
  fallback: {
    /** Commands that set variables for the rest. */
    setup?: string;
    /** Lines of a curl configuration. */
    config: string;
    /** Prints the body, with the script's `brief` and `json`. */
    body: string;
    /** A `case` pattern for each form of receipt. */
    receipts: readonly string[];
  };
}

/** A variable that holds something unusable. The message names it, and never its value. */
export class BadVariable extends Error {}

export function urlIn(variables: Variables, name: string, otherwise = ""): URL {
  const value = variables[name] || otherwise;
  if (/^https?:\/\/\S+$/i.test(value) && URL.canParse(value)) return new URL(value);
  throw new BadVariable(`${name} is not an http or https URL`);
}

export function bearer(variables: Variables, name: string, scheme = "Bearer"): Record<string, string> {
  const token = variables[name];
  if (token && !/^[!-~]+$/.test(token)) throw new BadVariable(`${name} holds a space or a character outside ASCII`);
  return token ? { authorization: `${scheme} ${token}` } : {};
}

/** The URL of one method of an API, whose root is in the variable `name` or else is `usual`. */
export function apiUrl(variables: Variables, name: string, usual: string, path: string): URL {
  const url = urlIn(variables, name, usual);
  url.pathname = `${url.pathname.replace(/\/+$/, "")}/${path}`;
  return url;
}

/** The same root, in shell. */
export function apiRootInShell(name: string, usual: string): string {
  return `$(printf %s "\${${name}:-${usual}}" | sed 's,/*$,,')`;
}

export const JSON_TYPE = 'header = "Content-Type: application/json"';
