import type { BundledMonitor } from "../src/index.ts";

export const MONITORS: BundledMonitor[] = [];
