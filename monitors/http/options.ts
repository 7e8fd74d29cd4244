import * as z from "zod/mini";
import { described } from "../../src/monitor-api.ts";
import { isAddress } from "./address.ts";

const address = z.string().check(z.refine(isAddress, "must be an http or https URL"));
// A fault quotes its input, and a broken entry may still hold a password.
const withoutCredentials = z.superRefine(
  (_, { issues }) => {
    for (const issue of issues) Object.assign(issue, { input: masked(issue.input) });
  },
  { when: () => true },
);
const words = z.string().check(z.minLength(1));
const status = z.int().check(z.gte(100), z.lte(599));

const target = z.strictObject({
  url: described(address, "The URL. A variable in braces after a dollar sign comes from the secrets file."),
  name: described(z.optional(words), "What items call it. By default, the URL without its credentials."),
  status: described(z.optional(status), "The status to expect. By default, any from 200 to 299."),
  text: described(z.optional(words), "Text to expect in the first MiB of the body."),
});

export const schema = z.strictObject({
  urls: described(
    z._default(
      z
        .array(z.union([address, target], "must be a URL, or an object with url, name, status and text"))
        .check(withoutCredentials),
      [],
    ),
    "What to GET: each a URL, or an object with url, name, status and text.",
  ),
  failures: described(z._default(z.int().check(z.gte(1)), 2), "Failures in a row before a URL is reported as down."),
  request_seconds: described(
    z._default(z.number().check(z.gt(0), z.lte(240)), 10),
    "The time limit for one URL, redirects and body included.",
  ),
  certificate_days: described(
    z._default(z.number().check(z.gte(0)), 14),
    "Report a certificate that expires within this many days. 0 turns it off.",
  ),
  ca_file: described(z.optional(words), "A PEM file of authorities to trust besides the usual ones."),
});

export type Options = z.output<typeof schema>;
export type Target = z.output<typeof target>;

function masked(input: unknown): unknown {
  const mask = (text: string) => text.replace(/^(\w+:\/\/)?.*@/s, "$1…@").replace(/\?.*/s, "");
  return (
    input && JSON.parse(JSON.stringify(input, (_, value: unknown) => (typeof value === "string" ? mask(value) : value)))
  );
}
