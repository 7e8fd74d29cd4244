import { join } from "node:path";
import { readText } from "./files/files.ts";

/** This file and the bundle built from it both lie two folders below the package. */
export const packageRoot = join(import.meta.dirname, "..", "..");

export const launcher = join(packageRoot, "scripts", "opsbot-core");

export function packageVersion(): string | undefined {
  return (JSON.parse(readText(join(packageRoot, "package.json")) ?? "{}") as { version?: string }).version;
}
