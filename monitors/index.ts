import type { BundledMonitor } from "../src/monitor-api.ts";
import { deadman } from "./deadman/index.ts";
import { disk } from "./disk/index.ts";
import { files } from "./files/index.ts";
import { fix } from "./fix/index.ts";
import { http } from "./http/index.ts";
import { metrics } from "./metrics/index.ts";
import { review } from "./review/index.ts";
import { tests } from "./tests/index.ts";

export const MONITORS: BundledMonitor[] = [files, http, disk, deadman, metrics, tests, review, fix];
