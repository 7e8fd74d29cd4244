import { expect, test } from "vitest";
import { clockedBot } from "../../support/clocked-bot.ts";

const SECRETS = "../home/.config/opsbot/ops.env";

function botWithAction(body, settings = {}) {
  const bot = clockedBot(settings);
  bot.write(SECRETS, "TOKEN=made-up-value\n", 0o600);
  bot.script("action.d/post", body);
  return bot;
}

test("an action gets the secrets, stdin and every word after its name, and prints no secret", async () => {
  const bot = botWithAction('printf "<%s>" "$@" "$OPSBOT_HOOK" "$(cat)"; echo "$TOKEN" | tee got; echo "$TOKEN" >&2');
  const args = ["--help", "--json", "-C", "/", "--", "", "$(touch ran); 'a b'"];
  expect(await bot.cli(["action", "post", ...args], { input: "the body" })).toMatchObject({
    code: 0,
    stdout: `<${args.join("><")}><action><the body>[TOKEN]\n`,
    stderr: "[TOKEN]\n",
  });
  expect([bot.read("got"), bot.exists("ran")]).toEqual(["made-up-value\n", false]);
});

test.each([
  ['echo "$TOKEN"; echo "$TOKEN refused" >&2; exit 7', "[TOKEN]", "action post failed with exit 7: [TOKEN] refused"],
  ["exit 2", "", "action post failed: exit 2"],
  ["printf made-up-va; kill $$", "[TOKEN]…", "action post failed: killed by SIGTERM"],
  [
    `echo TOKEN=fresh-value >${SECRETS}; echo "$TOKEN" fresh-value; exit 1`,
    "[TOKEN] [TOKEN]",
    "action post failed: exit 1",
  ],
  ['printf "%65526s%s" "" "$TOKEN" >&2; exit 1', "", "action post failed with exit 1: [TOKEN]…"],
])("a failed action says why, and shows no part of a secret: %s", async (body, text, warning) => {
  const result = await botWithAction(body).call("action post");
  expect([result.code, result.text, result.warnings.at(-1)]).toEqual([1, text, warning]);
  expect(JSON.stringify(result)).not.toContain("made-up");
});

test("only a script of action.d/ runs, and none while the checkout is away from home", async () => {
  const bot = botWithAction("touch ran", { home_branch: "main" });
  bot.write("opsbot.d/action.d/plain", "touch ran");
  const refusal = async (name) => {
    const { code, text } = await bot.call(["action", name]);
    return `${code} ${text}`;
  };
  expect(await refusal("pots")).toBe('2 Unknown action "pots". Did you mean "post"? opsbot.d/action.d/ has post.');
  expect(await refusal("../action.d/post")).toMatch(/^2 Unknown action/);
  expect(await refusal("plain")).toBe("2 opsbot.d/action.d/plain cannot run: not executable.");
  bot.git("switch", "-qc", "pr");
  expect(await refusal("post")).toMatch(/^2 the checkout is on pr.* no script runs/);
  expect(bot.exists("ran")).toBe(false);
});
