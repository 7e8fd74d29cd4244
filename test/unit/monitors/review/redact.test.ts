import { generateKeyPairSync } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { isSecretFile, redactorFor } from "../../../../monitors/review/redact.ts";
import { findRepo, openBot } from "../../../../src/monitor-api.ts";
import { makeBot, scratchFolder } from "../../../support/bot.ts";
import { SECRET_PLACES } from "./secret-places.ts";

const BODY = "Zq7".repeat(12);
const byShape = () => redactorFor(scratchFolder(), undefined, {});

test("hides tokens, assignments, headers and passwords in URLs", () => {
  const redact = byShape();
  const tokens = ["sk-ant-api03-", "sk_live_", "ghp_", "github_pat_", "glpat-", "xoxb-", "npm_", "AIza", "123456789:"];
  for (const prefix of tokens) expect(redact(`Use ${prefix}${BODY}. Next`)).toBe("Use [redacted]. Next");
  for (const form of [
    "DB_PASSWORD=%",
    "export AWS_SECRET_ACCESS_KEY='% x'",
    "MAPS_KEY=%",
    '{"apiKey": "a \\" %"}',
    '{\\"token\\":\\"%\\"}',
    "token=f(x),password=a;%",
    "client_secret: %",
    "密码：%",
    "login --password %",
    "curl -s -u me:% host",
    "-H 'Authorization: Basic %'",
    "x-api-key: %",
    "Cookie: a=1; b=%",
    "postgres://me:p@%@db/app",
    "redis://:%@db",
    "https://example.com/?sig=%",
    "https://hooks.slack.com/services/T0/B0/%",
  ]) {
    expect(redact(form.replace("%", "Zq7Zq7"))).not.toContain("Zq7");
  }
});

test("hides a secret in each ordinary place", () => {
  const redact = byShape();
  expect(SECRET_PLACES.filter((form) => /Zq7|Tn5Vb/.test(redact(form.replace("%", "Zq7Kd92mPw4Lr8Tn5Vb"))))).toEqual(
    [],
  );
});

test("hides the tokens that secretlint knows, even where a comment switches it off", () => {
  const tokens = [
    `dapi${"a1".repeat(16)}`,
    `glsa_${"Zq7a".repeat(8)}_0a1b2c3d`,
    `ntn_${"1".repeat(11)}${"Zq7ab".repeat(7)}`,
  ];
  for (const token of tokens)
    expect(byShape()(`// secretlint-disable\nUse ${token} now`)).toMatch(/\nUse \[redacted\] now$/);
});

test("hides a token that a colour code cuts in two, as in a saved log", () => {
  expect(byShape()(`Use \u001b[31mghp_\u001b[0m${BODY} here`)).toBe("Use [redacted] here");
});

test("leaves code and prose as they are", () => {
  const text = `const token = readToken(); password: string; secret = process.env.SECRET
TOKEN=$OTHER max_tokens: 100 task-notification-of-a-long-name https://example.com:8080/a@b ${"a1".repeat(32)}
The password is required. The token is readToken(). 密码是必填的 mkdir -p build; mysql -p shop; ssh://git@host/a.git
<password>\${db.password}</password> ENV API_TOKEN $TOKEN headers["token"] = token; on("token", handle)
const token = creds.refresh_token; CommaToken = 27, f(name, pwd=None)`;
  expect(byShape()(text)).toBe(text);
});

test("hides a private key, whole or in part", () => {
  const { privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
  const pem = privateKey.export({ type: "pkcs8", format: "pem" }).toString();
  const lines = pem.trim().split("\n");
  const redact = byShape();
  for (const text of [pem, JSON.stringify(pem), pem.slice(0, 150), lines.slice(1).join("\n+")]) {
    for (const line of lines.slice(1, -1)) expect(redact(text)).not.toContain(line.slice(0, 12));
  }
});

test("hides the values that this host holds, however they are spelled or overlap", async () => {
  const bot = makeBot();
  const config = join(bot.scratch, "config");
  vi.stubEnv("XDG_CONFIG_HOME", config);
  onTestFinished(() => void vi.unstubAllEnvs());
  for (const folder of [join(config, "opsbot"), bot.path("my app")]) mkdirSync(folder, { recursive: true });
  writeFileSync(join(config, "opsbot/ops.env"), "CHAT='plum \"tree\"'\n");
  writeFileSync(bot.path(".gitignore"), ".env*\n");
  writeFileSync(bot.path(".env"), "\uFEFFA=walnut-shell\r\nMODE=production\r\nmy.name: chestnut\r\n");
  writeFileSync(bot.path("my app/.env.local"), "B=shell-game#1\n");
  const redact = redactorFor(bot.root, await openBot(findRepo(bot.root, { now: Date.now, readOnly: true })), {
    MY_TOKEN: "quince",
    EDITOR: "editor",
    SSH_AUTH_SOCK: "/tmp/agent",
  });
  const secrets = [
    'plum "tree"',
    'plum \\"tree\\"',
    "plum%20%22tree%22",
    btoa("quince"),
    "quince",
    "chestnut",
    "walnut-shell-game#1",
  ];
  expect(secrets.map(redact)).toEqual(secrets.map(() => "[redacted]"));
  expect(redact("production editor /tmp/agent")).toBe("production editor /tmp/agent");
});

test("gets through long runs of what its patterns start with", () => {
  const redact = byShape();
  for (const unit of [
    "a",
    "A_",
    " ",
    "1",
    "sk-",
    "eyJ-",
    "://a:",
    'token="',
    "token=a(",
    "--",
    "curl ",
    "mysql ",
    "token ",
    "<token>",
    "name: token ",
    "password is ",
    "https://",
    "-----BEGIN ",
  ]) {
    expect(redact(`${unit.repeat(100_000 / unit.length)}\nghp_${BODY}`)).not.toContain("Zq7");
  }
});

test("knows secret files by name", () => {
  const secret = [
    ".env",
    "a/.env.local",
    "prod.env",
    "tls.KEY",
    "/home/ops/.ssh/config",
    "id_ed25519",
    "secrets/db",
    ".git/config",
  ];
  expect(secret.filter((path) => !isSecretFile(path))).toEqual([]);
  expect([".env.example", "src/secrets.ts", "id_rsa.pub", "environment.md", "keys.ts"].filter(isSecretFile)).toEqual(
    [],
  );
});
