import { spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { linesOf } from "../../../src/system/text.ts";
import { scratchFolder } from "../bot.ts";
import { freePort } from "../free-port.ts";
import { until } from "../until.ts";

/** Each user must have a password's hash, though these sign in by token. */
const HASH = "$2a$10$mAxMqtIMbAF6HEUQKu5qi.zMBN6.w98FcryWbJgIft2klp84AQUjq";
const USERS = ["bot", "operator", "stranger"];
const tokenOf = (user) => `tk_${user.padEnd(29, "0")}`;
const headersOf = (user) => ({
  "x-forwarded-for": `127.0.0.${10 + [...USERS, "admin"].indexOf(user)}`,
  ...(user && { authorization: `Bearer ${tokenOf(user)}` }),
});

/** The rules of docs/operating/phone.md. */
export const ACCESS = [
  "bot:alerts:write",
  "bot:commands:read",
  "operator:alerts:read",
  "operator:commands:rw",
  "bot:buttons:read",
  "everyone:buttons:write",
];

/**
 * A real ntfy server, for tests in `test/clients/`. The bot writes to the topic `alerts` and reads `commands`, so its
 * operator is `ntfy:commands`. `access` has ntfy's own rules, as `USER:TOPIC:PERMISSION`, and `otherwise` is the rest.
 */
export async function ntfyServer({ access = ACCESS, otherwise = "deny-all", onFinished = onTestFinished } = {}) {
  const program = process.env.NTFY_PROGRAM;
  if (!program) throw new Error("Run this test through test/clients/support/offline.js, which installs ntfy.");
  const folder = scratchFolder(onFinished);
  const address = `127.0.0.1:${await freePort()}`;
  const base = `http://${address}`;
  const config = {
    "listen-http": address,
    "cache-file": join(folder, "cache.db"),
    "auth-file": join(folder, "users.db"),
    "auth-default-access": otherwise,
    "auth-users": [...USERS.map((user) => `${user}:${HASH}:user`), `admin:${HASH}:admin`],
    "auth-tokens": [...USERS, "admin"].map((user) => `${user}:${tokenOf(user)}`),
    "auth-access": access,
    // ntfy can mix up the logins of two requests from one address, so each person claims an address of their own.
    "behind-proxy": true,
    "visitor-request-limit-exempt-hosts": "127.0.0.0/24",
  };
  fs.writeFileSync(join(folder, "server.yml"), JSON.stringify(config));
  const ask = (user, path, options = {}) => fetch(`${base}/${path}`, { ...options, headers: headersOf(user) });

  let close = async () => {};
  onFinished(() => close());
  async function start() {
    const server = spawn(program, ["serve", "--config", "server.yml"], { cwd: folder, env: {}, stdio: "ignore" });
    const ended = once(server, "exit");
    close = async () => {
      server.kill("SIGKILL");
      await ended;
    };
    await until("ntfy answers", async () => (await ask(undefined, "v1/health")).ok);
  }
  await start();

  async function messages(topic = "alerts") {
    const answer = await ask("admin", `${topic}/json?poll=1`);
    return linesOf(await answer.text()).map((line) => JSON.parse(line));
  }
  return {
    base,
    tokenOf,
    variables: {
      NTFY_URL: `${base}/alerts`,
      NTFY_COMMAND_URL: `${base}/commands`,
      NTFY_BUTTON_URL: `${base}/buttons`,
      NTFY_TOKEN: tokenOf("bot"),
    },
    /** Writes to the command topic as `operator`, `stranger` or, with no name, anonymously. Gives the HTTP status. */
    say: async (from, text) => (await ask(from, "commands", { method: "POST", body: text })).status,
    /** A topic's messages as ntfy stores them, with their `actions`. */
    messages,
    /** The texts that the operator's phone has got. */
    shown: async () => (await messages()).map(({ message }) => message),
    close: () => close(),
    /** Comes back after `close`, at the same address and with the same messages. */
    start,
  };
}
