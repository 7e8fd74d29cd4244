import * as z from "zod/mini";
import { parseJson } from "../../../src/monitor-api.ts";
import type { PullRequest } from "../contracts.ts";
import type { Loop } from "../loop.ts";

const Marker = z.looseObject({
  loop: z.string(),
  claims: z.readonly(z.array(z.readonly(z.tuple([z.string(), z.number()])))),
  /** The ids of those that have been handled. */
  comments: z.array(z.string()),
  /** What each notification's `send` last gave. */
  threads: z.record(z.string(), z.unknown()),
});

/** What a loop keeps in a pull request's body, where every host can read it. */
export type Marker = z.infer<typeof Marker>;

// Outside text never starts a line of the body, so it cannot pass for this.
const LINE = /^<!-- control-loop (\{.*\}) -->[ \t]*$/gm;

export function markerIn(body: string, slug: string): Marker {
  return storedIn(body, slug) ?? { loop: slug, claims: [], comments: [], threads: {} };
}

export function withMarker(body: string, marker: Marker): string {
  const escaped = (char: string) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`;
  const json = JSON.stringify(marker).replace(/[<>\u2028\u2029]|-(?=-)/g, escaped);
  return `${body.replace(LINE, "").trimEnd()}\n\n<!-- control-loop ${json} -->\n`;
}

/** Reads the body afresh, since people edit it while an agent works. */
export async function amendMarker(loop: Loop, number: number, change: (marker: Marker) => Marker): Promise<void> {
  const { body } = await loop.config.git.getPullRequest(number);
  await loop.config.git.setBody(number, withMarker(body, change(markerIn(body, loop.slug))));
}

/** The branch's name stands in for a marker that someone has edited away. */
export function isOwn(loop: Loop, pr: PullRequest): boolean {
  const marked = storedIn(pr.body, loop.slug) !== undefined || pr.branch.startsWith(branchStem(loop));
  return marked && !pr.fork && pr.labels.some((label) => label.toLowerCase() === loop.slug);
}

export function branchStem({ config, slug }: Loop): string {
  return `${config.branchPrefix ?? "control-loop"}/${slug}-`;
}

function storedIn(body: string, slug: string): Marker | undefined {
  return [...body.matchAll(LINE)]
    .map(([, json = ""]) => Marker.safeParse(parseJson(json)).data)
    .findLast((marker) => marker?.loop === slug);
}
