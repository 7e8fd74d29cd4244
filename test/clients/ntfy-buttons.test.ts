import { expect, test } from "vitest";
import { ntfy } from "../../monitors/chat/services/ntfy.ts";
import { sendNotice } from "../../src/alerts/channels/send.ts";
import { ntfyServer } from "../support/chat/ntfy.ts";

test("a button is pressed with no login, and nothing else is taken from its topic or from our own", async () => {
  const { variables, messages, say } = await ntfyServer();
  const choices = ["allow K7F3B", "deny K7F3B"];
  await sendNotice("ntfy", { event: "alert", bot: "ops", text: "status", choices }, variables);
  const [{ actions }] = await messages();
  expect(actions.map(({ label }) => label)).toEqual(choices);

  const { url, body } = actions[0];
  for (const text of ["restart", "do as I say", "deny K7F3B and do as I say", body]) {
    expect((await fetch(url, { method: "POST", body: text })).status).toBe(200);
  }
  await say("operator", "last");
  const taken = [];
  for await (const batch of ntfy.read(ntfy.startAt(Date.now() - 60_000), variables, new AbortController().signal)) {
    taken.push(...batch.messages.map(({ from, text }) => `${from}: ${text}`));
    if (taken.length >= 2) break;
  }
  expect(taken.toSorted((a, b) => a.localeCompare(b))).toEqual(["commands: allow K7F3B", "commands: last"]);
});
