// The fixed list of commands, and how a message is recognised as one.

export type ChatCommand =
  /** `words` are given to the CLI. */
  | { name: keyof typeof PLAIN | "pause"; words: string[] }
  | { name: "allow" | "deny"; code?: string; more?: string }
  | { name: "help" };

const PLAIN = {
  status: { words: ["status"], help: "is the bot healthy, and why not" },
  screen: { words: ["screen"], help: "what the agent shows" },
  usage: { words: ["usage"], help: "the tokens spent" },
  items: { words: ["items", "list"], help: "open and parked items" },
  nudge: { words: ["nudge", "--force"], help: "prompt an idle agent" },
  interrupt: { words: ["interrupt"], help: "end the running turn" },
  restart: { words: ["restart"], help: "end the agent and start it again" },
  resume: { words: ["resume"], help: "end a pause" },
};

export const HELP = [
  "Send one of these as the whole message:",
  ...Object.entries(PLAIN).map(([name, { help }]) => `${name}: ${help}`),
  "pause [2h]: stop cycles and alerts",
  "allow CODE: grant a request",
  "deny CODE [why]: refuse a request",
  "help: this list",
  "Any other text goes to the agent.",
].join("\n");

/** Phones capitalise the first word, and Telegram's menu writes `/status@name_of_bot`. */
const SHAPE = /^(?:\/([a-z]+)(?:@\w+)?|([a-z]+))(?:[^\S\n]+(\S+)(?:\s+(.+))?)?$/is;

/** What follows the verdict on an option's button. Anyone may press one on ntfy, so it must never become an item. */
const CODE_AND_OPTION = /^[A-Z\d]+ \d$/;

/** The command that the whole message is, if it is one. `isCode` tells "allow K7F3 2" from "allow me to explain". */
export function parseCommand(text: string, isCode: (word: string) => boolean): ChatCommand | undefined {
  const [, slashed, bare, second, more] = SHAPE.exec(text.trim()) ?? [];
  const name = (slashed ?? bare ?? "").toLowerCase();
  if (name === "allow" || name === "deny") {
    const isAnswer = more === undefined || CODE_AND_OPTION.test(`${second} ${more}`) || isCode(second ?? "");
    return isAnswer ? { name, code: second, more } : undefined;
  }
  if (more !== undefined) return undefined;
  if (name === "pause" && second && /^\d\w*$/.test(second)) {
    return { name, words: ["pause", `--for=${second.toLowerCase()}`] };
  }
  if (second !== undefined) return undefined;
  if (name === "pause") return { name, words: ["pause"] };
  // Telegram sends "/start" when a chat is first opened.
  if (name === "help" || slashed === "start") return { name: "help" };
  return isPlain(name) ? { name, words: PLAIN[name].words } : undefined;
}

function isPlain(name: string): name is keyof typeof PLAIN {
  return Object.hasOwn(PLAIN, name);
}
