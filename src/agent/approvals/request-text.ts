import type { Bot } from "../../state/bot/open.ts";
import { withoutSecrets } from "../../state/bot/redaction.ts";
import type { HookInput } from "../hooks/input.ts";
import { type Asked, questionsIn } from "./questions.ts";

/** What a reader would miss or misread. Line breaks, tabs and the parts of an emoji are not among it. */
const INVISIBLE = /(?![\n\t ]|(?<=\p{ExtPict})\ufe0f|(?<=\p{ExtPict}\ufe0f?)\u200d(?=\p{ExtPict}))[\p{C}\p{Z}\p{DI}]/gu;

/** The fields that hold a file's text, and the sign before each of their lines. */
const CHANGE_SIGNS = new Map([
  ["old_string", "-"],
  ["new_string", "+"],
  ["content", "+"],
]);

/** All that a tool call asks for. `notShown` is set where the text had to be changed, and says why. */
export function requestText(bot: Bot, input: HookInput): { request: string; notShown?: string } {
  const asked = questionsIn(input);
  const folder = input.cwd && input.cwd !== bot.root ? [fieldText("in folder", input.cwd)] : [];
  const textOf = (fields: Record<string, unknown>) => [...folder, ...callLines(fields)].join("\n");
  const whole = asked ? questionsText(asked) : textOf(input.tool_input ?? {});
  // A secret is no longer found once it is escaped, or has a sign before each of its lines.
  const hide = (_: string, value: unknown) => (typeof value === "string" ? withoutSecrets(bot, value) : value);
  const hidden = () => JSON.parse(JSON.stringify(input.tool_input ?? {}, hide)) as Record<string, unknown>;
  const redacted = withoutSecrets(bot, asked ? whole : textOf(hidden()));
  const request = redacted.replace(INVISIBLE, (sign) => `<U+${sign.codePointAt(0)?.toString(16).toUpperCase()}>`);
  if (redacted !== whole) return { request, notShown: "it holds a secret, which is hidden here" };
  return { request, notShown: request === whole ? undefined : "it holds invisible characters" };
}

/** Every field is shown, known to us or not. The command is last and verbatim, so no line of it passes for a field. */
function callLines({ command, ...fields }: Record<string, unknown>): string[] {
  const isCommand = typeof command === "string";
  const others = Object.entries(isCommand ? fields : { command, ...fields }).filter(([, value]) => value !== undefined);
  return [...others.map(([name, value]) => fieldText(name, value)), ...(isCommand ? [`command:\n${command}`] : [])];
}

function fieldText(name: string, value: unknown): string {
  const text = typeof value === "string" ? value : JSON.stringify(value);
  const sign = CHANGE_SIGNS.get(name);
  if (!sign && !text.includes("\n")) return `${name}: ${text}`;
  return [`${name}:`, ...text.split("\n").map((line) => `${sign ?? "|"} ${line}`)].join("\n");
}

function questionsText(asked: Asked): string {
  const optionText = ({ label, description }: Asked[number]["options"][number], place: number) =>
    `${place + 1}. ${label}${description ? `: ${description}` : ""}`;
  return asked
    .map(({ question, options, multiSelect }) =>
      [`${question}${multiSelect ? " (one or more)" : ""}`, ...options.map(optionText)].join("\n"),
    )
    .join("\n\n");
}
