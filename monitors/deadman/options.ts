import * as z from "zod/mini";
import { described } from "../../src/monitor-api.ts";

export const schema = z.object({
  when_unhealthy: described(
    z._default(z.enum(["fail", "silent"]), "fail"),
    "Ping /fail, which alerts at once, or send nothing, so that the service's grace time decides.",
  ),
  receipt: described(
    z._default(z.string(), "OK"),
    "The body by which the service confirms a ping. With an empty one, any 2xx answer does.",
  ),
});

export type Options = z.output<typeof schema>;
