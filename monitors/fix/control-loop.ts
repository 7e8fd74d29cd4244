import { messageOf, oneLine } from "../../src/monitor-api.ts";
import { prNumber, runCli } from "./cli.ts";
import { applyComments, withPrLock } from "./comments/apply.ts";
import type { Result } from "./contracts.ts";
import { checkedLoop, type Loop, type LoopDefinition, type Outcome } from "./loop.ts";
import { withoutSecrets } from "./narration.ts";
import { isOwn } from "./run/marker.ts";
import { notify } from "./run/notify.ts";
import { runPass } from "./run/pass.ts";

/** Finds one kind of fault and has it fixed. Only a bad definition throws: any later failure is a result. */
export class ControlLoop<T = unknown> {
  readonly label: string;
  /** The label on its pull requests. */
  readonly slug: string;
  readonly #loop: Loop;
  readonly #pass: (dryRun: boolean) => Promise<Outcome>;

  constructor(definition: LoopDefinition<T>) {
    this.#loop = checkedLoop(definition);
    this.#pass = (dryRun) => runPass(this.#loop, definition, dryRun);
    this.label = this.#loop.label;
    this.slug = this.#loop.slug;
  }

  /** One pass. A dry run only senses and picks. */
  async run({ dryRun = false } = {}): Promise<Result> {
    const result = this.#resultOf(await this.#pass(dryRun).catch(failure));
    return dryRun ? result : this.#notified(result);
  }

  async applyPrComments(number: number): Promise<Result> {
    if (!Number.isSafeInteger(number) || number < 1) {
      return this.#resultOf(failure(`${JSON.stringify(number)} is not a pull request's number`));
    }
    return this.#apply(number, "asked");
  }

  /** Applies the comments on each open pull request, and then runs one pass. */
  async *poll(): AsyncGenerator<Result> {
    try {
      const open = await this.#loop.config.git.listPullRequests(this.slug, "open");
      for (const pr of open) if (isOwn(this.#loop, pr)) yield await this.#apply(pr.number, "poll");
    } catch (error) {
      yield await this.#notified(this.#resultOf(failure(error)));
      return;
    }
    yield await this.run();
  }

  /** Whether this loop opened the pull request. Throws when the forge cannot say. */
  async owns(number: number): Promise<boolean> {
    return isOwn(this.#loop, await this.#loop.config.git.getPullRequest(number));
  }

  /** Runs the command line, prints its results and sets the exit code. */
  cli(argv: readonly string[] = process.argv.slice(2)): Promise<void> {
    return runCli(argv, {
      run: {
        about: "Sense, pick, fix and open a pull request",
        takesDryRun: true,
        perform: (_, options) => [this.run(options)],
      },
      "apply-comments": {
        about: "Apply a pull request's new review comments",
        operand: "pr",
        perform: (pr) => [this.applyPrComments(prNumber(pr))],
      },
      poll: { about: "Apply comments on every open pull request, then run", perform: () => this.poll() },
    });
  }

  #apply(number: number, cause: "asked" | "poll"): Promise<Result> {
    const conclude = (outcome: Outcome) => this.#notified(this.#resultOf(outcome));
    // Notifying writes to the marker too, so it is inside the lock.
    const job = () => applyComments(this.#loop, number, cause).then(conclude);
    return withPrLock(this.#loop, number, job).catch((error: unknown) => conclude(failure(error)));
  }

  #resultOf({ status, summary, ...rest }: Outcome): Result {
    // The secrets file may hold the repository's name, and the link must still work.
    const parts = rest.pr ? summary.split(rest.pr.url) : [summary];
    const redacted = parts.map((part) => withoutSecrets(this.#loop.config, part)).join(rest.pr?.url);
    return { status, loop: this.slug, summary: oneLine(redacted, 600), ...rest };
  }

  async #notified(result: Result): Promise<Result> {
    await notify(this.#loop, result);
    return result;
  }
}

function failure(error: unknown): Outcome {
  return { status: "error", summary: messageOf(error) };
}
