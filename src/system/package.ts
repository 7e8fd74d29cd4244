import { join } from "node:path";

/** This file and the bundle built from it both lie two folders below the package. */
export const packageRoot = join(import.meta.dirname, "..", "..");

export const launcher = join(packageRoot, "scripts", "opsbot-core");
