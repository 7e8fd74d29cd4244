// A pull request that @bpinternal/overwatch opened claims its signals as a list of "FILE MESSAGE".
import * as z from "zod/mini";
import { parseJson } from "../../../src/monitor-api.ts";
import type { Signal } from "../contracts.ts";

const MARKER = /^<!-- control-loop:claimed-signals (\[.*\]) -->/m;
const QUOTED_LENGTH = 120;
const matchSchema = z.object({ content: z.optional(z.string()), text: z.optional(z.string()) });

/** Gives a test of whether any of these bodies claims a signal. */
export function isClaimedByOverwatch(bodies: readonly string[]): (signal: Signal) => boolean {
  const keys = bodies.flatMap(
    (body) => z.array(z.string()).safeParse(parseJson(MARKER.exec(body)?.[1] ?? "")).data ?? [],
  );
  return ({ location, message, data }) => {
    const file = location?.file ?? "";
    const claims = keys.flatMap((key) => (key.startsWith(`${file} `) ? key.slice(file.length + 1) : []));
    // Its built-in sensors word their default messages in another way than ours.
    const { content, text } = matchSchema.safeParse(data).data ?? {};
    const quoted = (content?.trim() ?? text?.split("\n")[0])?.slice(0, QUOTED_LENGTH);
    const isOfSameMatch = (claim: string) => quoted && claim.startsWith("matches ") && claim.endsWith(`": ${quoted}`);
    return claims.some((claim) => claim === message || claim === `react-doctor ${message}` || isOfSameMatch(claim));
  };
}
