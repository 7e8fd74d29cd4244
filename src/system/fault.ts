/**
 * An error meant for the user: its message names the thing, the cause and the next step.
 * `refused` is a definite no. `unusable` is bad usage, or being unable to run or to tell.
 */
export class Fault extends Error {
  readonly kind: "refused" | "unusable";

  constructor(kind: Fault["kind"], message: string) {
    super(message);
    this.kind = kind;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `ENOENT`-like code of a system error. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && "code" in error && typeof error.code === "string" ? error.code : undefined;
}

/** Notes the path on an error that has none, as Node's have not once a file is open. */
export function withPath(error: unknown, path: string): unknown {
  return error instanceof Error && !("path" in error) ? Object.assign(error, { path }) : error;
}

/** A `Fault`'s message. Any other error was not foreseen, so it also gets the path concerned and its stack. */
export function reportOf(error: unknown): string {
  if (error instanceof Fault || !(error instanceof Error)) return messageOf(error);
  const path = "path" in error && typeof error.path === "string" ? error.path : "";
  const kind = error.name === "Error" ? "" : `${error.name}: `;
  const frames = (error.stack ?? "").split("\n").filter((line) => /^\s+at /.test(line));
  return [`${kind}${error.message}${error.message.includes(path) ? "" : ` (${path})`}`, ...frames].join("\n");
}
