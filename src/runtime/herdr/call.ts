import { connect } from "node:net";
import * as z from "zod/mini";
import { codeOf } from "../../system/fault.ts";
import { parseJson } from "../../system/json.ts";
import { oneLine } from "../../system/text.ts";

/** A server, and the deadline shared by every call made through this value. */
export interface Server {
  socket: string;
  deadline: AbortSignal;
}

/** `code` is herdr's own, of an open set, or ours: `down`, `not_connected`, `no_reply` or `bad_reply`. */
const failure = (code: string, message: string) => Object.assign(new Error(message), { code });

const MAX_REPLY = 4 << 20;

const refusal = z.object({ error: z.object({ code: z.string() }) });

/** Makes one request on a connection of its own. Every failure has a code. */
export async function call<T>(server: Server, method: string, params: object, result: z.ZodMiniType<T>): Promise<T> {
  const reply = parseJson(await exchange(server, method, params));
  const code = refusal.safeParse(reply).data?.error.code;
  if (code !== undefined) throw failure(code, `herdr answered ${method} with ${oneLine(code, 60)}`);
  const parsed = z.object({ result }).safeParse(reply);
  if (parsed.success) return parsed.data.result;
  throw failure("bad_reply", `the reply to ${method} from ${server.socket} is not one of herdr's`);
}

function exchange({ socket, deadline }: Server, method: string, params: object): Promise<string> {
  return new Promise((resolve, reject) => {
    const connection = connect(socket).setEncoding("utf8");
    let sent = false;
    let received = "";
    const fail = (what: string, code = sent ? "no_reply" : "not_connected") => {
      connection.destroy();
      reject(failure(code, `herdr at ${socket} ${what}`));
    };
    const expire = () => fail(`did not answer ${method} in time`);

    connection.on("connect", () => {
      sent = true;
      // Not end(): herdr takes a half-close for a disconnect, and drops a wait whose prompt it has already typed.
      connection.write(`${JSON.stringify({ id: "opsbot", method, params })}\n`);
    });
    connection.on("data", (text: string) => {
      received += text;
      if (text.includes("\n")) {
        resolve(received.slice(0, received.indexOf("\n")));
        connection.destroy();
      } else if (received.length > MAX_REPLY) fail(`sent an endless reply to ${method}`);
    });
    connection.on("error", (error) => {
      const code = codeOf(error);
      if (code === "ENOENT" || code === "ECONNREFUSED") fail("is not running", "down");
      else fail(`cannot be reached (${code ?? error.message})`);
    });
    connection.on("close", () => {
      deadline.removeEventListener("abort", expire);
      fail(`closed the connection without answering ${method}`);
    });
    if (deadline.aborted) expire();
    else deadline.addEventListener("abort", expire);
  });
}
