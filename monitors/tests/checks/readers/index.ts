import type { Check, Format } from "../check.ts";
import { readCargo } from "./cargo.ts";
import { readGo } from "./go.ts";
import { readJest } from "./jest.ts";
import { readBun, readDeno, readJunit, readPytest } from "./junit.ts";
import { readNode } from "./node.ts";
import type { Reading, RunOutput } from "./reading.ts";
import { readLint, readPlain } from "./text.ts";
import { readZig } from "./zig.ts";

/** A reader throws when a report is malformed. */
export const READERS: Record<Format, (remains: RunOutput, check: Check) => Reading> = {
  jest: readJest,
  node: readNode,
  pytest: readPytest,
  bun: readBun,
  deno: readDeno,
  junit: readJunit,
  go: readGo,
  cargo: readCargo,
  zig: readZig,
  lint: readLint,
  text: readPlain,
};
