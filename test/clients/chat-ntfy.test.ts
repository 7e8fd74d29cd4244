import { expect, test } from "vitest";
import { readChannel } from "../../monitors/chat/read.ts";
import { ntfy } from "../../monitors/chat/services/ntfy.ts";
import { scratchFolder } from "../support/bot.ts";
import { ntfyServer } from "../support/chat/ntfy.ts";

test("a real ntfy's stream gives each message once, across a gap on either side, and refuses a wrong token", async () => {
  const server = await ntfyServer();
  const store = { stateDir: scratchFolder() };
  const start = Date.now();
  const read: string[] = [];
  /** Reads until the server is gone. `react` gets each batch's text, which is empty when the stream opens. */
  async function stream(react, variables = server.variables) {
    const channel = { name: "ntfy", source: ntfy, variables };
    for await (const [message] of readChannel(store, channel, start, new AbortController().signal)) {
      if (message) read.push(`${message.from}: ${message.text}`);
      await react(message?.text ?? "");
    }
  }
  const gone = { kind: "passing", message: expect.stringContaining("Cannot reach ntfy") };

  const first = stream((text) => (text ? server.close() : server.say("operator", "live")));
  await expect(first).rejects.toMatchObject(gone);
  await server.start();
  await server.say("operator", "two\nlines ✓");
  await server.say("operator", "last");
  await expect(stream((text) => text === "last" && server.close())).rejects.toMatchObject(gone);
  expect(read).toEqual(["commands: live", "commands: two\nlines ✓", "commands: last"]);

  await server.start();
  const wrong = stream(() => {}, { ...server.variables, NTFY_TOKEN: server.tokenOf("stranger") });
  await expect(wrong).rejects.toMatchObject({ kind: "refused", message: "ntfy answered 403 (forbidden)" });
});
