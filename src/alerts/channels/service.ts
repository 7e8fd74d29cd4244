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
  request(notice: Notice, variables: Variables): Request;
  /** Whether a 2xx is the service's own receipt. A proxy's login page is a 200 too. */
  confirms(answer: Answer, request: Request): boolean;
  /** The variables with which a refused message can be sent after all. */
  moved?(answer: Answer): Variables | undefined;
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

export function bearer(variables: Variables, name: string): Record<string, string> {
  const token = variables[name];
  if (token && !/^[!-~]+$/.test(token)) throw new BadVariable(`${name} holds a space or a character outside ASCII`);
  return token ? { authorization: `Bearer ${token}` } : {};
}
