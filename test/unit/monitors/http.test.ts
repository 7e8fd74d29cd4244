import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { createServer as createTlsServer } from "node:https";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { labelOf } from "../../../monitors/http/address.ts";
import { judge } from "../../../monitors/http/judge.ts";
import { request } from "../../../monitors/http/request.ts";
import { makeBot } from "../../support/bot.ts";

async function listen(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return `127.0.0.1:${server.address().port}`;
}

const texts = async (bot) =>
  [...(await bot.cli("check --peek")).stdout.matchAll(/\| text: (.*)/g)].map(([, text]) => text);

test("a URL is down after enough failures in a row, once an episode", () => {
  let standing = {};
  const events = Array.from("x.xxx..xx").map((mark) => {
    const result = judge(
      standing,
      { failure: mark === "x" ? "no" : undefined },
      { failures: 2, certificate_days: 14 },
      0,
    );
    standing = result.standing;
    return result.changes[0]?.event ?? "-";
  });
  expect(events.join(" ")).toBe("- - - down - up - - down");
});

test("a label holds no credentials", () => {
  expect(labelOf("https://me:p@ss@host:8443/hook/T0123456789abcdefgh/health?token=x#y")).toBe(
    "https://host:8443/hook/…/health",
  );
});

test("status, text, redirects and the time limit", async () => {
  const other = await listen(
    createServer((request, response) => response.end(request.headers.authorization ?? "anonymous")),
  );
  const host = await listen(
    createServer((request, response) => {
      const location = { "/here": `http://${host}/`, "/away": `http://${other}/`, "/loop": "/loop" }[request.url];
      if (location) response.writeHead(302, { location }).end();
      else if (request.url === "/stall") response.write("a start");
      else response.writeHead(request.headers.authorization ? 200 : 401).end("all well");
    }),
  );
  const failure = async (path, target = {}, seconds = 60) =>
    (await request(new URL(`http://me:pw@${host}${path}`), target, seconds)).failure;
  expect(await failure("/here", { text: "well" })).toBeUndefined();
  expect(await failure("/away", { text: "anonymous" })).toBeUndefined();
  expect(await failure("/away", { status: 302 })).toBeUndefined();
  expect(await failure("/", { status: 204 })).toBe("status 200, expected 204");
  expect(await failure("/", { text: "ready" })).toBe('the body lacks "ready"');
  expect(await failure("/loop")).toBe("more than 5 redirects");
  expect(await failure("/stall", { text: "end" }, 0.05)).toBe("no answer within 0.05 s");
});

test("each episode and recovery is an item without credentials, and the probe exits 0", async () => {
  let status = 500;
  const expected = `Basic ${btoa("me:pa/ss@word")}`;
  const host = await listen(
    createServer((request, response) =>
      response.writeHead(request.headers.authorization === expected ? status : 401).end(),
    ),
  );
  const bot = makeBot({ monitors: { http: { urls: [`http://me:\${PASSWORD}@${host}/health?key=abc`], failures: 1 } } });
  expect(await bot.cli("monitor run http")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("PASSWORD is not set"),
  });
  mkdirSync(join(bot.env.HOME, ".config/opsbot"), { recursive: true });
  writeFileSync(join(bot.env.HOME, ".config/opsbot/ops.env"), "PASSWORD=pa/ss@word\n");
  for (status of [500, 503, 200, 500]) expect((await bot.cli("monitor run http")).code).toBe(0);
  const down = `http://${host}/health is down: status 500, expected 2xx (1 failure in a row).`;
  expect(await texts(bot)).toEqual([down, expect.stringContaining("/health is up again after"), down]);
});

test("a certificate is reported when it is about to expire, and when it is renewed", async () => {
  const bot = makeBot();
  const certificate = (days) => {
    const subject = "-subj /CN=test -addext subjectAltName=IP:127.0.0.1";
    const args = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out ca.pem -days ${days} ${subject}`;
    execFileSync("openssl", args.split(" "), { cwd: bot.root, stdio: "pipe" });
    return { key: readFileSync(bot.path("key.pem")), cert: readFileSync(bot.path("ca.pem")) };
  };
  const server = createTlsServer(certificate(3), (_, response) => response.end());
  const url = `https://${await listen(server)}/`;
  expect(await request(new URL(url), {}, 60)).toEqual({ failure: "the certificate is self-signed" });

  bot.configure({ monitors: { http: { urls: [{ url, name: "shop" }], ca_file: "ca.pem" } } });
  for (const _ of [1, 2]) expect((await bot.cli("monitor run http")).stdout).toBe("1 of 1 URL up\n");
  server.setSecureContext(certificate(90));
  await bot.cli("monitor run http");
  expect(await texts(bot)).toEqual([
    expect.stringMatching(/^shop has a certificate that expires in [23] d/),
    expect.stringMatching(/^shop now has a certificate that expires in (89|90) d/),
  ]);
});

test("a bad entry is refused without its password", async () => {
  const bot = makeBot({
    monitors: { http: { urls: ["ftp://me:hunter2@host", { url: "http://me:hunter2@host", status: "ok" }] } },
  });
  const { code, stdout, stderr } = await bot.cli("settings validate");
  expect(code).toBe(1);
  expect(stdout + stderr).toContain("monitors.http.urls.0: must be an http or https URL");
  expect(stdout + stderr).not.toContain("hunter2");
});

test("a 101 is an answer, and large headers are no failure", async () => {
  const host = await listen(
    createServer((request, response) => {
      if (request.url === "/") response.writeHead(200, { policy: "a".repeat(20_000) }).end();
      else
        request.socket.write("HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n\r\n");
    }),
  );
  const failure = async (path, target = {}) => (await request(new URL(`http://${host}${path}`), target, 5)).failure;
  expect(await failure("/")).toBeUndefined();
  expect(await failure("/ws")).toBe("status 101, expected 2xx");
  expect(await failure("/ws", { status: 101 })).toBeUndefined();
  expect(await failure("/ws", { status: 101, text: "hi" })).toBe('the body lacks "hi"');
});
