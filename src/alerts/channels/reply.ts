import * as z from "zod/mini";
import { parseJson } from "../../system/json.ts";
import { lenient } from "../../system/lenient.ts";
import { SECOND } from "../../system/time.ts";
import type { Answer } from "./service.ts";

const schema = z.object({
  id: lenient(z.string()),
  ok: lenient(z.boolean()),
  description: lenient(z.string()),
  error: lenient(z.string()),
  message: lenient(z.string()),
  retry_after: lenient(z.number()),
  parameters: lenient(z.object({ retry_after: lenient(z.number()), migrate_to_chat_id: lenient(z.number()) })),
});

/** What any of the services may say in a JSON body. */
export function fieldsOf({ body }: Answer): Partial<z.output<typeof schema>> {
  return schema.safeParse(parseJson(body)).data ?? {};
}

/** The service's reason for a failure. A web page is not one, and may repeat the secret URL in any encoding. */
export function reasonIn(answer: Answer): string | undefined {
  const { description, error, message } = fieldsOf(answer);
  return description ?? error ?? message ?? /^[a-z_]+$/.exec(answer.body.trim())?.[0];
}

/** How long the service asks to be left alone, if it says. */
export function waitAskedIn(answer: Answer, now: number): number | undefined {
  const { retry_after, parameters } = fieldsOf(answer);
  const header = answer.retryAfter?.trim() ?? "";
  const fromHeader = /^[\d.]+$/.test(header) ? Number(header) : (Date.parse(header) - now) / SECOND;
  const asked = [fromHeader, retry_after, parameters?.retry_after].filter((each): each is number =>
    Number.isFinite(each),
  );
  return asked.length > 0 ? Math.ceil(Math.max(0, ...asked) * SECOND) : undefined;
}
