import { expect, test } from "vitest";
import { Notification } from "../../../../monitors/fix/notifications/notification.ts";
import { Slack } from "../../../../monitors/fix/notifications/slack.ts";
import { chatServer, SECRET } from "../../../support/chat-server.ts";

const posted = (ts) => [200, JSON.stringify({ ok: true, channel: "C1", ts })];

async function slackAnswering(answers, token = SECRET) {
  const server = await chatServer("slack", answers);
  const slack = new Slack({ auth: { token }, channel: "#fixes", baseUrl: `${server.base}/api/` });
  return { ...server, slack, bodies: () => server.requests.map(({ body }) => JSON.parse(body)) };
}

test("later messages join the first one's thread, and a damaged state starts a new one", async () => {
  const { slack, requests, bodies } = await slackAnswering(["1.1", "2.2", "3.3", "4.4"].map(posted));
  await slack.send("three", await slack.send("two", await slack.send("one")));
  expect(await slack.send("four", { ts: 7 })).toEqual({ ts: "4.4" });
  expect(bodies().map((body) => body.thread_ts)).toEqual([undefined, "1.1", "1.1", undefined]);
  expect(bodies()[0]).toMatchObject({ channel: "#fixes", text: "one" });
  expect(requests[0].url.pathname).toBe("/api/chat.postMessage");
  expect(requests[0].headers.authorization).toBe(`Bearer ${SECRET}`);
});

test("text mentions nobody, and is cut between escapes", async () => {
  const { slack, bodies } = await slackAnswering([posted("1.1")]);
  await slack.send(`<!channel> ${"&".repeat(5000)}`);
  expect(bodies()[0].text).toMatch(/^&lt;!channel&gt; (&amp;){700,796}…$/);
});

test("a rate limit is waited out, unless it is long", async () => {
  const limited = (seconds) => [429, '{"ok":false,"error":"ratelimited"}', { "retry-after": seconds }];
  const { slack } = await slackAnswering([limited("0"), posted("1.1"), limited("3600")]);
  expect(await slack.send("one")).toEqual({ ts: "1.1" });
  await expect(slack.send("two")).rejects.toThrow("ratelimited");
});

test("each failure names its cause", async () => {
  const { slack, close } = await slackAnswering([
    [200, '{"ok":false,"error":"not_in_channel"}'],
    [200, "<html>Sign in"],
  ]);
  await expect(slack.send("x")).rejects.toThrow("#fixes: not_in_channel");
  await expect(slack.send("x")).rejects.toThrow("HTTP 200 with no receipt");
  close();
  await expect(slack.send("x")).rejects.toThrow("Slack cannot be reached");
  await expect((await slackAnswering([], "")).slack.send("x")).rejects.toThrow("no token");
});

test("a subclass has its handlers as options or as methods", () => {
  class Pager extends Notification {
    onFailure() {
      return "failed";
    }
    async send() {}
  }
  const pager = new Pager({ onSuccess: () => "opened" });
  expect([pager.key, pager.onSuccess(), pager.onFailure()]).toEqual(["Pager", "opened", "failed"]);
});
