import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { freePort } from "../../support/free-port.ts";
import { until } from "../../support/until.ts";

const NOBODY = 65534;

/** A real Gitea on loopback. `owner` administers each repository, `writer` may push, and `stranger` may only read. */
export async function startGitea() {
  if (!process.env.GITEA_PROGRAM) throw new Error("Run these tests with `npm run test:forges`.");
  const folder = fs.mkdtempSync(join(tmpdir(), "gitea-"));
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  // Gitea refuses to run as root, and no other user can reach root's cache.
  const program = join(folder, "gitea");
  fs.copyFileSync(process.env.GITEA_PROGRAM, program);
  fs.writeFileSync(join(folder, "app.ini"), settings(port, url));
  for (const path of [folder, join(folder, "app.ini")]) fs.chownSync(path, NOBODY, NOBODY);
  const env = { PATH: process.env.PATH, HOME: folder, USER: "nobody" };
  const options = { cwd: folder, env, extendEnv: false, uid: NOBODY, gid: NOBODY };
  const gitea = (words) =>
    execa(program, ["--work-path", folder, "--config", join(folder, "app.ini"), ...words.split(" ")], options);

  await gitea("migrate");
  const tokens = {};
  for (const name of ["owner", "writer", "stranger"]) {
    const account = `--username ${name} --email ${name}@example.com --random-password --must-change-password=false`;
    const { stdout } = await gitea(`admin user create ${account} --access-token --access-token-scopes all`);
    tokens[name] = /\b[0-9a-f]{40}\b/.exec(stdout)[0];
  }
  const server = gitea("web");
  const ended = server.catch(() => {});
  await until("Gitea answers", async () => (await fetch(`${url}/api/healthz`)).ok);

  async function api(user, route, body) {
    const [method, path] = route.split(" ");
    const headers = { authorization: `token ${tokens[user]}`, "content-type": "application/json" };
    const response = await fetch(`${url}/api/v1${path}`, { method, headers, body: JSON.stringify(body) });
    const text = await response.text();
    if (!response.ok) throw new Error(`${route}: ${response.status} ${text}`);
    return text && JSON.parse(text);
  }

  return {
    url,
    tokens,
    async addRepository(name, files) {
      const repo = `owner/${name}`;
      const as = (user, route, body) => api(user, route.replace(" ", ` /repos/${repo}`), body);
      const commit = (branches, added) => as("owner", "POST /contents", { ...branches, files: creating(added) });
      await api("owner", "POST /user/repos", { name, default_branch: "main" });
      await as("owner", "PUT /collaborators/writer", { permission: "write" });
      await commit({}, files);
      return {
        repo,
        as,
        addBranch: (branch) => commit({ new_branch: branch }, { [`${branch}.txt`]: "one\ntwo\n" }),
        branches: async () => (await as("owner", "GET /branches")).map((branch) => branch.name),
        read: async (branch, path) => atob((await as("owner", `GET /contents/${path}?ref=${branch}`)).content),
      };
    },
    async stop() {
      server.kill("SIGKILL");
      await ended;
      await fs.promises.rm(folder, { recursive: true, maxRetries: 5 });
    },
  };
}

function creating(files) {
  return Object.entries(files).map(([path, text]) => ({ operation: "create", path, content: btoa(text) }));
}

/** Two items a page, so that a short list has several. */
function settings(port, url) {
  return `RUN_USER = nobody
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${port}
ROOT_URL = ${url}/
DISABLE_SSH = true
OFFLINE_MODE = true
[api]
MAX_RESPONSE_ITEMS = 2
[database]
DB_TYPE = sqlite3
SQLITE_TIMEOUT = 20000
[security]
INSTALL_LOCK = true
[picture]
DISABLE_GRAVATAR = true
[cron.update_checker]
ENABLED = false
[actions]
ENABLED = false
[mirror]
ENABLED = false
[log]
LEVEL = Error
`;
}
