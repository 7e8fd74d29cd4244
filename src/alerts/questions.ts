import { alerts, type Message } from "../state/alerts.ts";
import type { Bot } from "../state/bot/open.ts";
import { enqueue, withdraw } from "./outbox.ts";

const APPROVAL = "approval";

export interface Question {
  /** Scripts get it as the incident's id. */
  id: string;
  /** The whole message, with its headline. It arrives uncut if `fitsInChat` says so. */
  text: string;
  /** The answers to offer as buttons, a line each. Put the refusal among the first three: ntfy shows no more. */
  choices: string[];
}

/** Puts an approval's message in the outbox, for every channel. Call it inside `withState`, and then `sendQueued`. */
export function queueQuestion(bot: Bot, { id, text, choices }: Question): Message {
  const message = { event: "alert", incident: id, cause: APPROVAL, text, choices, at: bot.now() } as const;
  const after = enqueue(alerts.read(bot), message);
  alerts.write(bot, after);
  return after.outbox.at(-1) as Message;
}

/** Keeps a question that is over from the channels that have not taken it yet. Call it inside `withState`. */
export function withdrawQuestion(bot: Bot, id: string): void {
  const isIt = ({ cause, incident }: Message) => cause === APPROVAL && incident === id;
  alerts.write(bot, withdraw(alerts.read(bot), isIt));
}
