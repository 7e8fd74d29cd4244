import * as z from "zod/mini";
import { stateFile } from "../../state/store/state-file.ts";

/** When the watchdog first saw a bot with neither a cycle nor units, which it then times from. */
export const firstWatch = stateFile("first-watch.json", z.nullable(z.number()), null, { spare: true });
