import { fieldsOf } from "../reply.ts";
import { apiRootInShell, apiUrl, BadVariable, JSON_TYPE, type Service } from "../service.ts";

const TELEGRAM_API = "https://api.telegram.org";

export const telegram: Service = {
  title: "Telegram",
  secrets: [
    { name: "TELEGRAM_BOT_TOKEN", help: "the token that @BotFather gives" },
    { name: "TELEGRAM_CHAT_ID", help: "the chat to write to; send the bot a message there first" },
  ],
  optional: [
    { name: "TELEGRAM_THREAD_ID", help: "a topic in that chat" },
    { name: "TELEGRAM_API_URL", help: "a Bot API server of your own" },
  ],
  fits: (text) => text.length <= 4096,
  request(notice, variables) {
    const { text, conversation, choices } = notice;
    const { TELEGRAM_BOT_TOKEN: token = "" } = variables;
    const thread = conversation ? notice.thread : variables.TELEGRAM_THREAD_ID;
    if (!/^\d+:[\w-]+$/.test(token)) throw new BadVariable("TELEGRAM_BOT_TOKEN is not of the form 123456:letters");
    if (thread && !/^\d+$/.test(thread)) throw new BadVariable("TELEGRAM_THREAD_ID is not a number");
    const url = apiUrl(variables, "TELEGRAM_API_URL", TELEGRAM_API, `bot${token}/sendMessage`);
    const body = {
      chat_id: conversation ?? variables.TELEGRAM_CHAT_ID,
      message_thread_id: thread ? Number(thread) : undefined,
      text,
      // Outside a block, @name and /command become links even with no parse_mode.
      entities: [{ type: "pre", offset: 0, length: text.length }],
      link_preview_options: { is_disabled: true },
      disable_notification: notice.event === "recovery",
      // A press on a reply keyboard is an ordinary message, kept for a day. One on an inline button is kept 150 seconds.
      reply_markup: choices && {
        keyboard: choices.map((choice) => [{ text: choice }]),
        one_time_keyboard: true,
        resize_keyboard: true,
      },
    };
    return { url, body };
  },
  confirms: (answer) => fieldsOf(answer).ok === true,
  moved(answer) {
    const chat = fieldsOf(answer).parameters?.migrate_to_chat_id;
    return chat === undefined ? undefined : { TELEGRAM_CHAT_ID: String(chat) };
  },
  fallback: {
    config: `url = "${apiRootInShell("TELEGRAM_API_URL", TELEGRAM_API)}/bot$TELEGRAM_BOT_TOKEN/sendMessage"\n${JSON_TYPE}`,
    body: `printf '{"chat_id":"%s",%s"text":"%s","entities":[{"type":"pre","offset":0,"length":%s}],"link_preview_options":{"is_disabled":true}}' \\
    "$TELEGRAM_CHAT_ID" "\${TELEGRAM_THREAD_ID:+\\"message_thread_id\\":$TELEGRAM_THREAD_ID,}" "$(brief | json)" \\
    "$(($(brief | iconv -f UTF-8 -t UTF-16LE | wc -c) / 2))"`,
    receipts: [`*'"ok":true'*`],
  },
};
