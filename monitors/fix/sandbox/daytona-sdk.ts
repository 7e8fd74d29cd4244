import { createRequire } from "node:module";
import { join } from "node:path";
import { findPackage } from "../installed.ts";

/** The part of the SDK that is used. It is an optional peer, so its own types may be absent. */
export interface Sdk {
  Daytona: new (config: {
    apiKey: string;
    apiUrl: string | undefined;
    useDeprecatedPolling: boolean;
  }) => {
    create(
      wanted: { snapshot: string | undefined; ephemeral: boolean; autoStopInterval: number },
      options: { timeout: number },
    ): Promise<DaytonaSandbox>;
  };
}

export interface DaytonaSandbox {
  id: string;
  process: {
    executeCommand(
      line: string,
      cwd: undefined,
      env: undefined,
      seconds: number,
    ): Promise<{ exitCode: number; result: string }>;
  };
  fs: { uploadFiles(files: { source: Buffer | string; destination: string }[]): Promise<void> };
  delete(): Promise<void>;
}

export function loadSdk(): Sdk {
  const folder = findPackage("@daytona/sdk");
  if (folder) return createRequire(join(folder, "package.json"))("@daytona/sdk") as Sdk;
  throw new Error(
    'A Daytona key is set, but its SDK is not installed. Run "npm install @daytona/sdk", or unset sandbox.apiKey and DAYTONA_API_KEY to work locally.',
  );
}
