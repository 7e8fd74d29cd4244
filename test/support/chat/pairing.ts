import { relative } from "node:path";
import { until } from "../until.ts";

export const secretsFile = (bot) => relative(bot.root, `${bot.env.HOME}/.config/opsbot/ops.env`);

export function writeSecrets(bot, variables: Record<string, string>) {
  const lines = Object.entries(variables).flatMap(([name, value]) => (value ? `${name}=${value}\n` : []));
  bot.write(secretsFile(bot), lines.join(""), 0o600);
}

/** Runs `channel add KIND --two-way`, and gives `send` the code that it shows. */
export async function pairBy(bot, kind, send: (code: string) => unknown) {
  const pairing = bot.cli(`channel add ${kind} --two-way --within 1m`);
  let [shown, ended] = ["", false];
  pairing.child.stderr.on("data", (text) => {
    shown += text;
  });
  pairing.child.on("close", () => {
    ended = true;
  });
  const code = () => /pair \d{8}/.exec(shown)?.[0];
  await until("a code is shown", () => ended || code());
  if (!ended) await send(code());
  return await pairing;
}

/** The `chat` lines of `doctor`, as `verdict: detail`. */
export async function chatChecks(bot): Promise<string[]> {
  const { checks } = JSON.parse((await bot.cli("doctor --json")).stdout);
  return checks.filter(({ name }) => name === "chat").map(({ verdict, detail }) => `${verdict}: ${detail}`);
}
