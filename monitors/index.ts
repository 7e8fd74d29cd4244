import type { BundledMonitor } from "../src/index.ts";
import { deadman } from "./deadman/index.ts";
import { metrics } from "./metrics/index.ts";

export const MONITORS: BundledMonitor[] = [deadman, metrics];
