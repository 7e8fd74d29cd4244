import { describe, expect, test } from "vitest";
import { CHANNELS } from "../../../../src/alerts/channels/index.ts";
import { waitAskedIn } from "../../../../src/alerts/channels/reply.ts";
import { sendNotice } from "../../../../src/alerts/channels/send.ts";
import { chatServer, SECRET } from "../../../support/chat-server.ts";

const NOTICE = { event: "alert", incident: "i-1", cause: "gone", bot: "ops", host: "h", text: "hello" };

async function send(kind, { answers = [], notice = {}, variables = {}, limit = 25_000 } = {}) {
  const server = await chatServer(kind, answers);
  const sent = await sendNotice(kind, { ...NOTICE, ...notice }, { ...server.variables, ...variables }, limit);
  return { ...sent, requests: server.requests };
}

describe.each(CHANNELS)("%s", (kind) => {
  test("mentions and markup arrive as text", async () => {
    const text = '<!channel> @everyone <@U1> &amp; *b* ```` [a](b) /start "q" \\n é\nNext: `x`';
    expect(await send(kind, { notice: { text } })).toMatchObject({ outcome: "sent", requests: [{ shown: text }] });
  });

  test.each(["&", "`", "👨‍👩‍👧"])("a flood of %s is cut between characters, and keeps the next step", async (unit) => {
    const text = `start\n${unit.repeat(70_000 / unit.length)}\nNext: mend it`;
    const { outcome, requests } = await send(kind, { notice: { text } });
    expect(outcome).toBe("sent");
    expect(requests[0].shown.replaceAll(unit, "")).toBe("start\n…\nNext: mend it");
    expect(requests[0].body.length).toBeGreaterThan(1500);
  });
});

test("a long next step leaves room for the start", async () => {
  const { requests } = await send("discord", { notice: { text: `${"a".repeat(3000)}\nNext: ${"b".repeat(3000)}` } });
  expect(requests[0].shown).toMatch(/^a{900,}…\nNext: b{900,}…$/);
});

test.each([
  ["discord", ({ json }) => json.flags, [4, 4100]],
  ["telegram", ({ json }) => json.disable_notification, [false, true]],
  ["ntfy", ({ headers }) => headers.priority, ["high", "low"]],
])("%s sounds an alert, and not a recovery", async (kind, pick, expected) => {
  const both = await Promise.all(["alert", "recovery"].map((event) => send(kind, { notice: { event } })));
  expect(both.map(({ requests }) => pick(requests[0]))).toEqual(expected);
});

test.each([
  [[404, "no_service"], "permanent", /^Slack answered 404 \(no_service\)\. Check SLACK_WEBHOOK_URL in .*ops\.env$/],
  [[307, "", { location: "/elsewhere" }], "permanent", /redirect/],
  [[403, `{"error":"no hook ${SECRET}"}`], "permanent", /\(no hook \[secret\]\)/],
  [[503, `<p>/hook/${SECRET}</p>`], "passing", /^Slack answered 503$/],
  [[200, "<html>Log in</html>"], "passing", /no receipt/],
  [[429, "", { "retry-after": "600" }], "passing", /a wait of 10 min/],
])("the answer %j is %s, after one request", async (answer, outcome, error) => {
  const sent = await send("slack", { answers: [answer] });
  expect(sent).toMatchObject({ outcome, error: expect.stringMatching(error), requests: { length: 1 } });
});

test("a short wait is sat out, but not for ever", async () => {
  const busy = [429, '{"retry_after":0.2}'];
  const { outcome, requests } = await send("discord", { answers: [busy] });
  expect(outcome).toBe("sent");
  expect(requests[1].at - requests[0].at).toBeGreaterThan(190);
  const always = await send("discord", { answers: Array(9).fill([429, '{"retry_after":0}']) });
  expect(always).toMatchObject({ outcome: "passing", requests: { length: 3 } });
});

test("a wait is read from seconds, a date or the body", () => {
  const wait = (retryAfter, body = "") => waitAskedIn({ status: 429, body, retryAfter }, 0);
  const telegram = '{"parameters":{"retry_after":7}}';
  const waits = [wait("2"), wait("Thu, 01 Jan 1970 00:00:05 GMT"), wait("1", telegram), wait("soon")];
  expect(waits).toEqual([2000, 5000, 7000, undefined]);
});

test("a Telegram group is followed to its new id", async () => {
  const { requests } = await send("telegram", { answers: [[400, '{"parameters":{"migrate_to_chat_id":-1009}}']] });
  expect(requests[1]).toMatchObject({ shown: "hello", json: { chat_id: "-1009", message_thread_id: 7 } });
});

test("a silent server is given up at the time limit", async () => {
  const sent = await send("ntfy", { answers: ["hang"], limit: 200 });
  expect(sent).toMatchObject({ outcome: "unreachable", error: expect.stringContaining("no answer within") });
});

test.each([
  ["slack", { SLACK_WEBHOOK_URL: "" }, "SLACK_WEBHOOK_URL is not set"],
  ["ntfy", { NTFY_URL: SECRET }, "NTFY_URL is not an http or https URL"],
  ["ntfy", { NTFY_TOKEN: `${SECRET}\n` }, "NTFY_TOKEN holds a space or a character outside ASCII"],
  ["telegram", { TELEGRAM_BOT_TOKEN: SECRET }, "TELEGRAM_BOT_TOKEN is not of the form 123456:letters"],
])("%s with %j is refused for good, with the name and the file", async (kind, variables, cause) => {
  const error = expect.stringMatching(new RegExp(`^${cause}\\. \\w+ it \\w+ /.*/opsbot/ops\\.env$`));
  expect(await send(kind, { variables })).toEqual({ outcome: "permanent", error, requests: [] });
});
