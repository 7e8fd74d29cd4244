import { messageOf, oneLine, suggestion } from "../../src/monitor-api.ts";
import { prNumber, runCli } from "./cli.ts";
import type { Result } from "./contracts.ts";
import type { ControlLoop } from "./control-loop.ts";

/** One command line for several loops. */
export class LoopOrchestrator {
  readonly #loops = new Map<string, ControlLoop>();

  register(loop: ControlLoop): this {
    if (typeof loop?.poll !== "function") throw new TypeError("register takes a ControlLoop.");
    const twin = this.#loops.get(loop.slug);
    if (twin) throw new Error(`"${twin.label}" and "${loop.label}" share the slug ${loop.slug}. Rename one.`);
    this.#loops.set(loop.slug, loop);
    return this;
  }

  /** Runs the command line, prints its results and sets the exit code. */
  run(argv: readonly string[] = process.argv.slice(2)): Promise<void> {
    const loops = [...this.#loops.values()];
    return runCli(argv, {
      list: {
        about: "Show each loop's slug and label",
        perform: () => loops.map(({ slug, label }) => ({ loop: slug, label })),
      },
      run: {
        about: "Run one pass of a loop",
        operand: "slug",
        takesDryRun: true,
        perform: (slug, options) => [this.#loops.get(slug)?.run(options) ?? this.#unknown(slug)],
      },
      "apply-comments": {
        about: "Have the loop that opened a pull request apply its new comments",
        operand: "pr",
        perform: (pr) => route(loops, prNumber(pr)),
      },
      poll: {
        about: "For each loop, apply comments on its open pull requests, then run",
        async *perform() {
          for (const loop of loops) yield* loop.poll();
        },
      },
    });
  }

  #unknown(slug: string): Result {
    const summary = oneLine(`no loop has the slug "${slug}".${suggestion(slug, [...this.#loops.keys()])}`);
    return { status: "no-matching-loop", loop: "", summary };
  }
}

/** Loops may watch different repositories, so one that cannot find the number does not stop the search. */
async function* route(loops: readonly ControlLoop[], number: number): AsyncGenerator<Result> {
  const owners: ControlLoop[] = [];
  let unsure: Result | undefined;
  for (const loop of loops) {
    try {
      if (await loop.owns(number)) owners.push(loop);
    } catch (error) {
      unsure ??= { status: "error", loop: loop.slug, summary: oneLine(messageOf(error)) };
    }
  }
  for (const loop of owners) yield await loop.applyPrComments(number);
  if (owners.length > 0) return;
  yield unsure ?? { status: "no-matching-loop", loop: "", summary: `none of these loops opened #${number}` };
}
