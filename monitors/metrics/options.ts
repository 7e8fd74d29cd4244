import * as z from "zod/mini";
import { described } from "../../src/monitor-api.ts";

export const schema = z.object({
  directory: described(
    z._default(z.string().check(z.regex(/^\//, "must be an absolute path")), "/var/lib/prometheus/node-exporter"),
    "The folder that node_exporter's --collector.textfile.directory names.",
  ),
});
