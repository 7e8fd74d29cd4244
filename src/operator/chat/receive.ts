// The one door for what comes in from chat, whichever channel read it.
import { randomBytes } from "node:crypto";
import { emitRedacted } from "../../loop/items/emit.ts";
import { chatLog } from "../../state/actions.ts";
import type { Address } from "../../state/alerts.ts";
import { approvalsFile, isWaiting } from "../../state/approvals.ts";
import { type Bot, openBotOrLastGood } from "../../state/bot/open.ts";
import { withoutSecrets } from "../../state/bot/redaction.ts";
import { type Chat, chatFile, REMEMBERED } from "../../state/chat.ts";
import { withState } from "../../state/store/state-file.ts";
import { commandLine } from "../../system/launcher/command-line.ts";
import { oneLine, printable } from "../../system/text.ts";
import { duration, MINUTE, SECOND, stamp } from "../../system/time.ts";
import { noteCode } from "./challenge.ts";
import { type ChatCommand, parseCommand } from "./commands.ts";
import { runCommand } from "./run.ts";

export interface Incoming extends Address {
  /** The sender's id at the service, never a name that they can choose. */
  from: string;
  text: string;
  /** The message's id within its conversation. Without one, a repeat cannot be told. */
  id?: string;
  /** When it was sent. Without this, it counts as new. */
  at?: number;
  /** Anyone could have sent it in that name. It counts only if it has the code of a request. */
  unproven?: boolean;
}

export interface Received {
  outcome: "ran" | "failed" | "item" | "code" | "old" | "repeated" | "ignored" | "empty" | "too-long";
  /** What to say to the sender. It holds none of the bot's secrets. */
  answer?: string;
  /** The name of the command that the message is. */
  command?: ChatCommand["name"];
  /** The key of the item that it became. */
  key?: string;
}

/** Called once, with something to say, if a command has not ended soon enough for its answer to be prompt. */
type Meanwhile = (text: string) => void;

/** A command that is older was meant for a state of things that may have passed. */
export const MAX_COMMAND_AGE = 10 * MINUTE;
/** No service carries as much, and however it is escaped it stays within the limit of an item. */
export const MAX_MESSAGE = 100_000;
const SLOW = 1.5 * SECOND;

/** Runs or stores a message. If it throws, the message was not stored, and may be given again. */
export async function receive(opened: Bot, message: Incoming, meanwhile?: Meanwhile): Promise<Received> {
  // A watcher opened its bot long ago, and an operator who has been removed since must not count.
  const bot = await openBotOrLastGood(opened);
  const sender = senderOf(message);
  const code = await noteCode(bot, message);
  // Whoever pairs is no operator yet, and is greeted by the command that waits for them.
  if (code === "pair") return { outcome: "code" };
  if (!bot.settings.chat.operators.includes(sender)) return ignore(bot, sender);
  if (message.unproven && !isKnownCode(bot, message.text.split(" ")[1] ?? ""))
    return ignore(bot, `${message.channel}:anyone`);
  if (code)
    return { outcome: "code", answer: code === "drill" ? "The way back works." : "Nothing waits for that code." };
  if (!message.text.trim()) return { outcome: "empty" };
  if (message.text.length > MAX_MESSAGE) {
    return { outcome: "too-long", answer: `Not stored: a message may have at most ${MAX_MESSAGE} characters.` };
  }
  const command = parseCommand(message.text, (word) => mayBeCode(bot, word));
  if (!command) return storeItem(bot, message);
  const { outcome, answer } = await runOnce(bot, message, command, meanwhile);
  const text = oneLine(withoutSecrets(bot, message.text));
  chatLog.add(bot, { at: bot.now(), from: sender, command: command.name, text, outcome });
  return { outcome, command: command.name, answer: answer && withoutSecrets(bot, printable(answer)) };
}

/** While a request waits any word may be, so that a mistyped code is refused and does not seem to have been taken. */
function mayBeCode(bot: Bot, word: string): boolean {
  return isKnownCode(bot, word) || approvalsFile.read(bot).requests.some((each) => isWaiting(each, bot.now()));
}

function isKnownCode(bot: Bot, word: string): boolean {
  return approvalsFile.read(bot).requests.some(({ code }) => code === word.toUpperCase());
}

/** A stranger gets no answer, and nothing that they wrote is kept. */
async function ignore(bot: Bot, sender: string): Promise<Received> {
  const last = { from: oneLine(sender, 80), at: bot.now() };
  await chatFile.update(bot, (chat) => ({ ...chat, ignored: { count: (chat.ignored?.count ?? 0) + 1, ...last } }));
  return { outcome: "ignored" };
}

/** A command is recorded before it runs, unlike all else: a kill must not lead to a second `restart`. */
async function runOnce(bot: Bot, message: Incoming, command: ChatCommand, meanwhile?: Meanwhile): Promise<Received> {
  const id = idOf(message);
  const earlier = id === undefined ? undefined : await remember(bot, "commands", { id, done: false });
  if (earlier?.done) return { outcome: "repeated" };
  const unsure = `"${command.name}" was begun, but its end was not seen. Send "status" to see how things stand.`;
  const received: Received = earlier
    ? { outcome: "repeated", answer: unsure }
    : await runIfRecent(bot, message, command, meanwhile);
  await markDone(bot, "commands", id);
  return received;
}

async function runIfRecent(
  bot: Bot,
  message: Incoming,
  command: ChatCommand,
  meanwhile?: Meanwhile,
): Promise<Received> {
  const age = bot.now() - (message.at ?? bot.now());
  if (age > MAX_COMMAND_AGE) {
    const answer = `"${command.name}" was not run: it was sent ${duration(age)} ago. Send it again if you still want it.`;
    return { outcome: "old", answer };
  }
  const timer = setTimeout(() => meanwhile?.(`Working on "${command.name}"…`), SLOW);
  const { ok, answer } = await runCommand(bot, command, senderOf(message)).finally(() => clearTimeout(timer));
  return { outcome: ok ? "ran" : "failed", answer };
}

async function storeItem(bot: Bot, message: Incoming): Promise<Received> {
  const { channel, conversation, thread, text, at = bot.now() } = message;
  const id = idOf(message);
  // Another source could take a key that can be foreseen, and so have the operator's message dropped as seen.
  const fresh = { id, done: false, key: `chat:${channel}:${randomBytes(5).toString("hex")}` };
  const earlier = await remember(bot, "items", { ...fresh, address: { channel, conversation, thread } });
  const { key, done } = earlier ?? fresh;
  if (done) return { outcome: "repeated", key };
  const answerWith = commandLine(bot, `reply ${key} TEXT`);
  const item = { key, at: stamp(at), from: `operator ${senderOf(message)}`, text, answer_with: answerWith };
  const { nudged } = await emitRedacted(bot, [item], { source: "chat" });
  await markDone(bot, "items", id);
  const isHeld = nudged && nudged.outcome !== "prompted";
  const answer = isHeld ? `Kept for the agent: ${withoutSecrets(bot, nudged.detail)}` : "Passed to the agent.";
  return { outcome: "item", key, answer };
}

type List = "commands" | "items";

/** Adds the entry, or gives the one that has its id already. */
function remember<L extends List>(bot: Bot, list: L, entry: Chat[L][number]): Promise<Chat[L][number] | undefined> {
  return withState(bot, () => {
    const chat = chatFile.read(bot);
    const earlier = chat[list].find(({ id }) => id !== undefined && id === entry.id);
    if (!earlier) chatFile.write(bot, { ...chat, [list]: [...chat[list], entry].slice(-REMEMBERED) });
    return earlier;
  });
}

async function markDone(bot: Bot, list: List, id: string | undefined): Promise<void> {
  if (id === undefined) return;
  await chatFile.update(bot, (chat) => ({
    ...chat,
    [list]: chat[list].map((entry) => (entry.id === id ? { ...entry, done: true } : entry)),
  }));
}

const senderOf = ({ channel, from }: Incoming) => `${channel}:${from}`;

function idOf({ channel, conversation = "", id }: Incoming): string | undefined {
  return id === undefined ? undefined : JSON.stringify([channel, conversation, id]);
}
