import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { join } from "node:path";

const KEY = "dummy-key-for-a-scripted-model";

/** The arguments that each client needs to run in a terminal against the scripted model. */
export const INTERACTIVE = { claude: ["--permission-mode", "manual"], codex: ["--no-daemon"] };

/**
 * Seeds the empty HOME of `env` so that both clients start without onboarding, use the model at `url`, and trust the
 * `trusted` folders. Gives the whole environment to run them with.
 */
export function seedHome(env, url, trusted) {
  const { CLIENTS_PATH } = process.env;
  if (!CLIENTS_PATH || Object.keys(networkInterfaces()).join() !== "lo") {
    throw new Error("The real clients run only where they can reach no account. Use test/clients/support/offline.js.");
  }
  const claude = {
    hasCompletedOnboarding: true,
    customApiKeyResponses: { approved: [KEY.slice(-20)], rejected: [] },
    projects: Object.fromEntries(trusted.map((folder) => [folder, { hasTrustDialogAccepted: true }])),
  };
  const codex = `model = "mock-model"
model_provider = "mock"
check_for_update_on_startup = false
analytics.enabled = false

[model_providers.mock]
name = "mock"
base_url = "${url}/v1"
env_key = "MOCK_API_KEY"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 0
${trusted.map((folder) => `\n[projects.${JSON.stringify(folder)}]\ntrust_level = "trusted"\n`).join("")}`;
  for (const folder of [".codex", "tmp"]) mkdirSync(join(env.HOME, folder), { recursive: true });
  writeFileSync(join(env.HOME, ".claude.json"), JSON.stringify(claude));
  writeFileSync(join(env.HOME, ".codex/config.toml"), codex);
  return {
    ...env,
    PATH: `${CLIENTS_PATH}:${env.PATH}`,
    TMPDIR: join(env.HOME, "tmp"),
    SHELL: "/bin/bash",
    TERM: "xterm-256color",
    MOCK_API_KEY: "dummy",
    ANTHROPIC_API_KEY: KEY,
    ANTHROPIC_BASE_URL: url,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    CLAUDE_CODE_MAX_RETRIES: "0",
    DISABLE_TELEMETRY: "1",
    DISABLE_ERROR_REPORTING: "1",
    DISABLE_AUTOUPDATER: "1",
  };
}

/** As `seedHome`, but what stands for a login goes in the clients' own files, since units have none of a shell's variables. */
export function signIn(env, url, trusted) {
  const seeded = Object.entries(seedHome(env, url, trusted));
  const login = Object.fromEntries(seeded.filter(([name]) => /^(ANTHROPIC|CLAUDE|DISABLE)_/.test(name)));
  const read = (path) => readFileSync(join(env.HOME, path), "utf8");
  const write = (path, text) => writeFileSync(join(env.HOME, path), text);
  mkdirSync(join(env.HOME, ".claude"), { recursive: true });
  write(".claude/settings.json", JSON.stringify({ env: login, permissions: { defaultMode: "manual" } }));
  // Whoever chooses the manual mode is asked once whether to keep it.
  write(".claude.json", JSON.stringify({ ...JSON.parse(read(".claude.json")), hasSeenAutoDefaultNudge: true }));
  write(".codex/.env", "MOCK_API_KEY=dummy\n");
  // The test's folders are under /tmp, all of which the sandbox would let Codex write.
  write(".codex/config.toml", `sandbox_workspace_write.exclude_slash_tmp = true\n${read(".codex/config.toml")}`);
}
