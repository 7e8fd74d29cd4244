import { describe, expect, test } from "vitest";
import { launcher, makeBot, run } from "../../support/bot.ts";
import { needsBubblewrap } from "../../support/bubblewrap.ts";
import { OPERATORS } from "../../support/chat/door.ts";

const RECEIVE = `"$CORE" chat receive --channel telegram --from 7`;
const CLEARED = `env -i PATH="$PATH" HOME="$HOME"`;
const REFUSED = { code: 1, stdout: "", stderr: expect.stringContaining("does not run in an agent's session") };

function setUp() {
  const bot = makeBot(OPERATORS);
  const shell = (script, variables = {}) =>
    run("sh", ["-c", script], { cwd: bot.root, env: { ...bot.env, CORE: launcher, ...variables }, input: "help" });
  return { bot, shell };
}

test.each(["CLAUDE_CODE_SESSION_ID", "CODEX_SESSION_ID"])("chat and approvals refuse where %s is set", async (name) => {
  const { shell } = setUp();
  for (const script of [RECEIVE, '"$CORE" approvals allow K7F3Q']) {
    expect(await shell(script, { [name]: "any" })).toMatchObject(REFUSED);
  }
});

test("clearing the variables does not help below the agent's process, and another terminal is let in", async () => {
  const { shell } = setUp();
  const begin = 'CLAUDE_PID=$$ CLAUDE_CODE_SESSION_ID=s-1 "$CORE" cycle begin >/dev/null </dev/null';
  expect(await shell(`${begin}; ${CLEARED} ${RECEIVE}; exit $?`)).toMatchObject(REFUSED);
  expect(await shell(RECEIVE)).toMatchObject({ code: 0 });
});

describe("in a sandbox that hides the client", () => {
  needsBubblewrap();
  test("the session is known by the variables of process 1", async () => {
    const { bot, shell } = setUp();
    const session = { CODEX_SESSION_ID: "s-1" };
    await bot.cli("cycle begin", { env: session });
    const sandboxed = `bwrap --unshare-pid --bind / / --proc /proc --dev /dev ${CLEARED} ${RECEIVE}`;
    expect(await shell(sandboxed, session)).toMatchObject(REFUSED);
  });
});
