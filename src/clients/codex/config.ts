// Codex is asked for its own view, since it merges several files, and trusts a hook by a hash of its own making.
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import * as z from "zod/mini";
import { parseJson } from "../../system/json.ts";
import { SECOND } from "../../system/time.ts";

const configSchema = z.object({
  projects: z.nullish(z.record(z.string(), z.object({ trust_level: z.nullish(z.string()) }))),
  sandbox_mode: z.nullish(z.string()),
  sandbox_workspace_write: z.nullish(z.object({ writable_roots: z.array(z.string()), network_access: z.boolean() })),
});
const hookSchema = z.object({ command: z.nullish(z.string()), enabled: z.boolean(), trustStatus: z.string() });
const replySchema = z.object({
  result: z.union([
    z.object({ config: configSchema }),
    z.object({ data: z.array(z.object({ hooks: z.array(hookSchema) })) }),
  ]),
});

export interface CodexView {
  config: z.output<typeof configSchema>;
  /** A project's own are listed only once its folder is trusted. */
  hooks: z.output<typeof hookSchema>[];
}

/** What a Codex in `root` would go by. `overrides` are the values of its `--config` options. */
export async function askCodex(root: string, env: NodeJS.ProcessEnv, overrides: readonly string[]): Promise<CodexView> {
  const args = ["app-server", ...overrides.flatMap((value) => ["--config", value])];
  const server = spawn("codex", args, { cwd: root, env, stdio: ["pipe", "pipe", "ignore"], timeout: 15 * SECOND });
  // Either failure also ends its output, which is reported below.
  server.on("error", () => {}).stdin.on("error", () => {});
  const requests = [
    { id: 1, method: "initialize", params: { clientInfo: { name: "opsbot-core", version: "1" } } },
    { method: "initialized" },
    { id: 2, method: "config/read", params: { cwd: root } },
    { id: 3, method: "hooks/list", params: { cwds: [root] } },
  ];
  server.stdin.write(requests.map((request) => `${JSON.stringify(request)}\n`).join(""));
  try {
    let config: CodexView["config"] | undefined;
    let hooks: CodexView["hooks"] | undefined;
    for await (const line of createInterface(server.stdout)) {
      const result = replySchema.safeParse(parseJson(line)).data?.result;
      if (result && "config" in result) config = result.config;
      else if (result) hooks = result.data.flatMap((folder) => folder.hooks);
      if (config && hooks) return { config, hooks };
    }
    throw new Error(`"codex app-server" did not give its settings and hooks. Does codex start in ${root}?`);
  } finally {
    server.stdin.end();
  }
}
