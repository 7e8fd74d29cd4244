import { expect, test } from "vitest";
import { sendersOf, withChallenge } from "../../../../src/operator/chat/challenge.ts";
import { awaitReplies } from "../../../../src/operator/drill/way-back.ts";
import { MINUTE } from "../../../../src/system/time.ts";
import { botWithDoor } from "../../../support/chat/door.ts";

const awaiting = (purpose) => ({ purpose, channels: ["telegram"], limit: 10 * MINUTE });

test("a pairing code counts only as the whole message, on its channel, and in time", async () => {
  const door = await botWithDoor();
  const { opened, say } = door;
  const used = await withChallenge(opened, awaiting("pair"), async (text) => {
    const ignored = { outcome: "ignored" };
    expect(await say("pair 00000000", { from: "1" })).toEqual(ignored);
    expect(await say(`see ${text}`, { from: "2" })).toEqual(ignored);
    expect(await say(text, { from: "3", channel: "slack" })).toEqual(ignored);
    expect(await say(text.replace("pair", "/Pair@ops_bot"), { from: "4" })).toEqual({ outcome: "code" });
    expect(await say("pause", { from: "4" })).toEqual(ignored);
    door.at(10);
    expect(await say(text, { from: "5" })).toEqual(ignored);
    expect(sendersOf(opened, text)).toEqual([{ channel: "telegram", from: "4" }]);
    return text;
  });
  door.at(0);
  expect(await say(used)).toEqual({ outcome: "code", answer: "Nothing waits for that code." });
});

test("only an operator's code proves the way back", async () => {
  const { opened, say } = await botWithDoor();
  await withChallenge(opened, awaiting("drill"), async (text) => {
    const verdict = async () => (await awaitReplies(opened, text, 0)).map((each) => `${each.verdict}: ${each.detail}`);
    expect(await verdict()).toEqual([expect.stringMatching(/^no: the code did not come back on telegram/)]);
    expect(await say(text, { from: "8" })).toEqual({ outcome: "ignored" });
    expect(await verdict()).toEqual(["no: the code came back only from telegram:8, who is not an operator"]);
    expect(await say(text)).toEqual({ outcome: "code", answer: "The way back works." });
    expect(await verdict()).toEqual(["yes: telegram:7 sent the code back"]);
  });
});
