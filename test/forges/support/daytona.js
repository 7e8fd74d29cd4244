import { once } from "node:events";
import * as fs from "node:fs";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { run } from "../../support/bot.ts";

export const DAYTONA_KEY = "key-of-daytona";

/** The routes of Daytona that its SDK calls for us, on loopback. Commands really run, with `env` and in its HOME. */
export async function startDaytona(env) {
  const state = { created: [], deleted: 0, received: "" };
  const sandbox = () => ({ id: "box", state: "started", toolboxProxyUrl: `${origin}/toolbox` });
  const routes = {
    async "POST /api/sandbox"(body) {
      state.created.push(await body.json());
      return sandbox();
    },
    "DELETE /api/sandbox/box"() {
      state.deleted++;
      return { ...sandbox(), state: "destroyed" };
    },
    async "POST /toolbox/box/process/execute"(body) {
      const { code, stdout, stderr } = await run("sh", ["-c", (await body.json()).command], { cwd: env.HOME, env });
      return { exitCode: code, result: stdout + stderr };
    },
    async "POST /toolbox/box/files/bulk-upload"(body) {
      const form = await body.formData();
      for (let index = 0; form.has(`files[${index}].path`); index++) {
        const bytes = await form.get(`files[${index}].file`).arrayBuffer();
        fs.writeFileSync(form.get(`files[${index}].path`), Buffer.from(bytes));
      }
      return {};
    },
  };

  async function answer(request) {
    const { method, url, headers } = request;
    const bytes = await buffer(request);
    state.received += bytes.toString();
    if (headers.authorization !== `Bearer ${DAYTONA_KEY}`) return [401, { message: "Invalid credentials" }];
    const route = routes[`${method} ${url}`];
    return route ? [200, await route(new Response(bytes, { headers }))] : [404, { message: `No ${method} ${url}` }];
  }

  const server = createServer((request, response) => {
    void answer(request)
      .catch((error) => [500, { message: error.message }])
      .then(([status, body]) =>
        response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body)),
      );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${server.address().port}`;
  return { apiUrl: `${origin}/api`, state, close: () => server.close().closeAllConnections() };
}
