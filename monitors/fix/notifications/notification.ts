import type { FailureNews, News, NotificationLike, Wording } from "../contracts.ts";

export interface NotificationOptions {
  /** A pull request was opened. */
  onSuccess?: Wording<News>;
  /** A fix failed, or the run did. */
  onFailure?: Wording<FailureNews>;
  onCommentsApplied?: Wording<News>;
}

/** A destination for a loop's news. An event without a handler, or whose handler gives nothing, sends nothing. */
export abstract class Notification implements NotificationLike {
  /** Give it a value of your own if a loop has two destinations of one class. */
  readonly key: string = this.constructor.name;

  constructor({ onSuccess, onFailure, onCommentsApplied }: NotificationOptions = {}) {
    // Only what was given is set, so that a subclass may have its handlers as methods.
    if (onSuccess) this.onSuccess = onSuccess;
    if (onFailure) this.onFailure = onFailure;
    if (onCommentsApplied) this.onCommentsApplied = onCommentsApplied;
  }

  onSuccess?(result: News): ReturnType<Wording>;
  onFailure?(result: FailureNews): ReturnType<Wording>;
  onCommentsApplied?(result: News): ReturnType<Wording>;

  /** What it gives is kept as JSON in the pull request's body, and is `state` for later messages about that one. */
  abstract send(text: string, state?: unknown): Promise<unknown>;
}
