import { type Incoming, receive } from "../../../src/operator/chat/receive.ts";
import { approvalsFile } from "../../../src/state/approvals.ts";
import { openBot } from "../../../src/state/bot/open.ts";
import { findRepo } from "../../../src/system/git/repo.ts";
import { ownIdentity } from "../../../src/system/process/identity.ts";
import { MINUTE } from "../../../src/system/time.ts";
import { clockedBot, START } from "../clocked-bot.ts";

export const OPERATORS = { chat: { operators: ["telegram:7"] } };

/** A clocked bot whose door is called in this process. `say` is from the operator, unless its fields say otherwise. */
export async function botWithDoor(settings = {}) {
  const bot = clockedBot({ ...OPERATORS, ...settings });
  let now = START;
  const opened = await openBot(findRepo(bot.root, { now: () => now, readOnly: false, monitorSchemas: {} }));
  return {
    ...bot,
    opened,
    at(minutes) {
      bot.at(minutes);
      now = START + minutes * MINUTE;
    },
    say: (text, fields: Partial<Incoming> = {}, meanwhile?) =>
      receive(opened, { channel: "telegram", from: "7", text, ...fields }, meanwhile),
    /** Stores a request as its hook would, to wait for half an hour. */
    ask: (code) =>
      approvalsFile.update(opened, (stored) => {
        const request = { code, tool: "Bash", request: "make deploy", items: [], at: now, hook: ownIdentity() };
        return { ...stored, requests: [...stored.requests, { ...request, expires: now + 30 * MINUTE }] };
      }),
    /** How the request has ended, if it has. */
    endOf: (code) => approvalsFile.read(opened).requests.find((each) => each.code === code)?.end,
    commands: () => bot.jsonl(".git/opsbot/history/chat.jsonl"),
  };
}
