import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { addChannel } from "../../support/liveness.ts";
import { watchedBot } from "../../support/watched-bot.ts";

async function pingingBot() {
  const bot = await watchedBot();
  const pings: string[] = [];
  const answers: [status: number, body: string][] = [];
  const server = createServer((request, response) => {
    void text(request).then((body) => {
      pings.push(`${request.url} ${body}`);
      const [status, said] = answers.shift() ?? [200, "OK"];
      response.writeHead(status, { location: "/elsewhere" }).end(said);
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  bot.secrets(`DEADMAN_URL=http://127.0.0.1:${(server.address() as AddressInfo).port}/s3cret?create=1\n`);
  return { ...bot, pings, answers, probe: () => bot.call("monitor run deadman") };
}

test("it pings while healthy or paused, and /fail when not or when messages are stuck", async () => {
  const bot = await pingingBot();
  await bot.probe();
  bot.at(15);
  expect((await bot.probe()).code).toBe(0);
  await bot.call("pause");
  await bot.probe();
  addChannel(bot, "10-chat", "exit 1");
  await bot.call("escalate help");
  await bot.probe();
  bot.configure({ monitors: { deadman: { when_unhealthy: "silent" } } });
  await bot.probe();
  expect(bot.pings).toEqual([
    "/s3cret?create=1 ops is healthy",
    "/s3cret/fail?create=1 ops is unhealthy; the loop is overdue",
    "/s3cret?create=1 ops is paused",
    "/s3cret/fail?create=1 ops is paused; 1 message reached nobody",
  ]);
});

test("only a receipt counts, only a passing error is retried, and no error shows the URL", async () => {
  const bot = await pingingBot();
  const expectFailure = async (reason) => {
    const result = await bot.probe();
    expect(result).toMatchObject({ code: 1, text: expect.stringContaining(reason) });
    expect(result.text).not.toContain("s3cret");
  };
  bot.answers.push([503, ""], [200, "OK"], [404, "s3cret"], [302, ""], [200, "OK (not found)"], [200, "Log in s3cret"]);
  expect((await bot.probe()).code).toBe(0);
  for (const reason of ["answered 404", "answered 302", '"OK (not found)"', 'without "OK"'])
    await expectFailure(reason);
  expect(bot.pings).toHaveLength(6);
  bot.answers.push([201, "Created"]);
  expect((await bot.probe()).code).toBe(0);

  bot.secrets("DEADMAN_URL=s3cret\n");
  await expectFailure("is not an http or https URL");
  bot.secrets("");
  await expectFailure("Set DEADMAN_URL in");
});
