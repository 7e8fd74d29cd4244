import { expect, test } from "vitest";
import { checkNtfy } from "../../monitors/chat/doctor/ntfy.ts";
import { makeBot } from "../support/bot.ts";
import { ACCESS, ntfyServer } from "../support/chat/ntfy.ts";
import { chatChecks, pairBy, writeSecrets } from "../support/chat/pairing.ts";

test("a real ntfy's topic is paired, and doctor notices when the bot's token can write to it", async () => {
  const [bot, server] = [makeBot(), await ntfyServer()];
  writeSecrets(bot, server.variables);
  const paired = await pairBy(bot, "ntfy", (code) => server.say("operator", code));
  expect(paired).toMatchObject({ code: 0, stdout: expect.stringContaining("added · ntfy:commands") });
  bot.git("add", "-A");
  bot.git("commit", "-qm", "Pair");
  expect(await chatChecks(bot)).toEqual([expect.stringMatching(/^yes: /)]);

  writeSecrets(bot, { ...server.variables, NTFY_TOKEN: server.tokenOf("admin") });
  expect(await chatChecks(bot)).toEqual([expect.stringMatching(/^no: the bot's own login can write/)]);
  expect(await server.shown()).toEqual([expect.stringContaining("Paired.")]);
  expect(await server.messages("commands")).toHaveLength(1);
});

test("doctor's verdict never takes the bot's login for the public's", async () => {
  const server = await ntfyServer();
  const variables = { ...server.variables, NTFY_TOKEN: server.tokenOf("admin") };
  const details = new Set();
  // With both asked at once, about one check in seventy went wrong.
  for (let round = 0; round < 500; round++)
    details.add((await checkNtfy(variables, new AbortController().signal)).detail);
  expect([...details]).toEqual([expect.stringContaining("the bot's own login can write")]);
});

test("a topic that anyone can write to is not paired", async () => {
  const [bot, server] = [makeBot(), await ntfyServer({ access: [], otherwise: "read-write" })];
  writeSecrets(bot, server.variables);
  const refused = await bot.cli("channel add ntfy --two-way");
  expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining("anyone can write to the ntfy topic") });
  expect(await server.messages("commands")).toEqual([]);
});

test.each([
  ["anyone can read the alerts", [...ACCESS, "everyone:alerts:read"]],
  ["refuse the press", ACCESS.filter((rule) => rule !== "everyone:buttons:write")],
  ["cannot read the buttons", ACCESS.filter((rule) => rule !== "bot:buttons:read")],
])("doctor checks the buttons: %s", async (detail, access) => {
  const { variables } = await ntfyServer({ access });
  const verdict = await checkNtfy(variables, new AbortController().signal);
  expect(verdict).toMatchObject({ verdict: "no", detail: expect.stringContaining(detail) });
});
