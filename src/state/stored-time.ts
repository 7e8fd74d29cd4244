import * as z from "zod/mini";
import { parseTime } from "../system/time.ts";

/** A time in a committed file or the lock, read as milliseconds. */
export const storedTime = z.pipe(z.pipe(z.string(), z.transform(parseTime)), z.number());
