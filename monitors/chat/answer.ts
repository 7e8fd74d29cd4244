import { type Bot, type Incoming, queueReply, receive, sendQueued, withState } from "../../src/monitor-api.ts";

/** Keeps work that goes on behind the reading. */
type Background = (work: Promise<unknown>) => unknown;

/**
 * Gives a message to the door, and its answer to the outbox. It resolves once both are stored, or once a slow command
 * has said that it runs: a `restart` that hangs must not keep `status` from being heard.
 */
export function answer(bot: Bot, message: Incoming, background: Background): Promise<void> {
  const { channel, conversation, thread } = message;
  const say = async (text?: string) => {
    if (!text) return;
    const queued = await withState(bot, () => queueReply(bot, { channel, conversation, thread }, text));
    background(sendQueued(bot, queued));
  };
  return new Promise((resolve, reject) => {
    const meanwhile = (text: string) => background(say(text).then(resolve, reject));
    const answered = receive(bot, message, meanwhile).then((received) => say(received.answer));
    answered.then(resolve, reject);
    background(answered);
  });
}
