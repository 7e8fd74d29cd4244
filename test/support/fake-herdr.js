import { once } from "node:events";
import { mkdirSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { dirname } from "node:path";
import { answer, Refusal } from "./fake-herdr-methods.js";
import { Pane } from "./fake-herdr-pane.js";

/**
 * A stand-in for herdr's socket server, with no dependencies. It has every method but `events.subscribe`.
 *
 * Options: `version`; `onPrompt(text, pane)`, called when Enter submits the input box, with the pane already
 * `working`; `onStart(pane, argv)`, called for `agent.start`; and `timing`, to change the delays below.
 */
export async function startFakeHerdr(socket, { version = "0.9.5", onPrompt, onStart, timing = {} } = {}) {
  const faults = [];
  const connections = new Set();
  const timers = new Set();
  const herdr = {
    socket,
    version,
    onPrompt,
    onStart,
    timing: { enter: 300, stall: 5000, launch: 3000, request: 5000, ...timing },
    panes: [],
    workspaces: [],
    sequence: 0,
    /** Every `{method, params}` received. */
    requests: [],
    /** Every `{pane, text}` written to a terminal. */
    typed: [],
    /** The text of every prompt that Enter submitted, with any draft that it was joined to. */
    submitted: [],

    addWorkspace(label = "") {
      const workspace = { id: `w${herdr.workspaces.length + 1}`, label, tabs: 1, panes: 0 };
      herdr.workspaces.push(workspace);
      return workspace;
    },
    /** A pane with a shell in it. */
    addPane({ workspace = herdr.workspaces[0] ?? herdr.addWorkspace(), ...fields } = {}) {
      const pane = new Pane(herdr, workspace, fields);
      herdr.panes.push(pane);
      return pane;
    },
    /** A pane with an agent in it. Give it a `name` and a `cwd`, or any other field of `Pane`. */
    addAgent: (fields = {}) => herdr.addPane({ kind: "claude", status: "idle", ...fields }),
    /**
     * Spoils the next call of `method`, or the next `times`. `before()` runs first. Then `error` (a code), `raw` (bytes)
     * or `drop` ("hang" or "close") replaces the reply, and the call has no effect unless `acted` is set.
     * `extra` is merged into a good result.
     */
    fault: (method, fault) => void faults.push({ method, times: 1, ...fault }),
    later(delay, action) {
      const timer = setTimeout(() => {
        timers.delete(timer);
        action();
      }, delay);
      timers.add(timer);
    },
    /** Stops listening and removes the socket. */
    async close() {
      for (const timer of timers) clearTimeout(timer);
      for (const connection of connections) connection.destroy();
      await new Promise((resolve) => server.close(resolve));
    },
  };

  async function respond(connection, line, gone) {
    const reply = (id, body) => connection.writable && connection.end(`${JSON.stringify({ id, ...body })}\n`);
    const request = parse(line);
    if (!request) return reply("", { error: { code: "invalid_request", message: "invalid request" } });
    const { id, method, params } = request;
    herdr.requests.push({ method, params });
    const fault = faults.find((each) => each.method === method && each.times-- > 0) ?? {};
    await fault.before?.();
    if (fault.acted) await answer(herdr, method, params, gone).catch(() => {});
    if (fault.drop) return fault.drop === "close" && connection.destroy();
    if (fault.raw !== undefined) return connection.end(fault.raw);
    try {
      if (fault.error) throw new Refusal(fault.error);
      return reply(id, { result: { ...(await answer(herdr, method, params, gone)), ...fault.extra } });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (error.code === "disconnected") return connection.destroy();
      const forgotten = error.code === "invalid_request" && herdr.version.startsWith("0.8.");
      return reply(forgotten ? "" : id, { error: { code: error.code, message: error.message } });
    }
  }

  const server = createServer({ allowHalfOpen: true }, (connection) => {
    const gone = new AbortController();
    const impatience = setTimeout(() => connection.destroy(), herdr.timing.request);
    let received = Buffer.alloc(0);
    let asked = false;
    connections.add(connection);
    connection.on("error", () => {});
    connection.on("end", () => (asked ? gone.abort() : connection.destroy()));
    connection.on("close", () => {
      clearTimeout(impatience);
      connections.delete(connection);
      gone.abort();
    });
    connection.on("data", (bytes) => {
      if (asked) return gone.abort();
      received = Buffer.concat([received, bytes]);
      const end = received.indexOf("\n");
      if ((end < 0 ? received.length : end) > 1 << 20) return connection.destroy();
      if (end < 0) return undefined;
      asked = true;
      clearTimeout(impatience);
      if (end + 1 < received.length) gone.abort();
      const line = received.subarray(0, end);
      const text = line.toString();
      if (!text.trim() || !Buffer.from(text).equals(line)) return connection.destroy();
      return void respond(connection, text, gone.signal);
    });
  });
  mkdirSync(dirname(socket), { recursive: true });
  rmSync(socket, { force: true });
  await once(server.listen(socket), "listening");
  return herdr;
}

function parse(line) {
  try {
    const request = JSON.parse(line);
    const whole = typeof request.id === "string" && typeof request.method === "string";
    return whole && request.params?.constructor === Object ? request : undefined;
  } catch {
    return undefined;
  }
}
