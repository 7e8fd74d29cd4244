import type { Check, Format } from "../check.ts";
import type { Reading, Remains } from "./reading.ts";
import { readLint, readPlain } from "./text.ts";

export const READERS: Record<Format, (remains: Remains, check: Check) => Reading> = {
  jest: readPlain,
  node: readPlain,
  pytest: readPlain,
  bun: readPlain,
  deno: readPlain,
  junit: readPlain,
  go: readPlain,
  cargo: readPlain,
  zig: readPlain,
  lint: readLint,
  text: readPlain,
};
