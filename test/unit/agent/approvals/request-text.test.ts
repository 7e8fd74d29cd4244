import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { requestText } from "../../../../src/agent/approvals/request-text.ts";
import { secretsPath } from "../../../../src/system/secrets.ts";
import { useEnvironment } from "../../../support/clocked-bot.ts";

function textOf(tool_input, cwd = "/bot") {
  const HOME = mkdtempSync(join(tmpdir(), "request-"));
  onTestFinished(() => rmSync(HOME, { recursive: true }));
  useEnvironment({ HOME });
  mkdirSync(dirname(secretsPath("ops")), { recursive: true });
  writeFileSync(secretsPath("ops"), `TOKEN='s3"cret-value'\n`, { mode: 0o600 });
  return requestText({ root: "/bot", settings: { name: "ops" } }, { tool_name: "Tool", tool_input, cwd });
}

test.each([
  [{ command: "make\n\tcheck ❤️", unsandboxed: true }, "unsandboxed: true\ncommand:\nmake\n\tcheck ❤️"],
  [{ description: "Safe\ncommand:\nls", command: "rm x" }, "description:\n| Safe\n| command:\n| ls\ncommand:\nrm x"],
  [{ file_path: "a", old_string: "1", new_string: "2\n3" }, "file_path: a\nold_string:\n- 1\nnew_string:\n+ 2\n+ 3"],
  [{ command: ["ls", "-l"] }, 'command: ["ls","-l"]'],
])("%j is shown whole", (input, request) => {
  expect(textOf(input)).toEqual({ request, notShown: undefined });
});

test("a folder other than the bot's is named", () => {
  expect(textOf({ command: "rm *" }, "/etc").request).toBe("in folder: /etc\ncommand:\nrm *");
});

test.each([
  [{ command: 'login s3"cret-value' }, "login [TOKEN]", "secret"],
  [{ headers: { key: 's3"cret-value' } }, '{"key":"[TOKEN]"}', "secret"],
  [{ command: "ls \u202egpj.sh" }, "ls <U+202E>gpj.sh", "invisible"],
  [{ command: "rm x\rls\x1b[K" }, "rm x<U+D>ls<U+1B>[K", "invisible"],
  [{ command: "ls\u00a0a\u200d\u{e0041}" }, "ls<U+A0>a<U+200D><U+E0041>", "invisible"],
])("%j is marked as changed", (input, shown, why) => {
  expect(textOf(input)).toEqual({ request: expect.stringContaining(shown), notShown: expect.stringContaining(why) });
});
