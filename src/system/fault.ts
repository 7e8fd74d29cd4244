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
