import { fit } from "./fit.ts";
import { fieldsOf } from "./reply.ts";
import { BadVariable, bearer, type Service, urlIn } from "./service.ts";

const JSON_TYPE = 'header = "Content-Type: application/json"';

const slack: Service = {
  title: "Slack",
  secrets: [{ name: "SLACK_WEBHOOK_URL", help: "the URL of a Slack app's incoming webhook" }],
  request({ text }, variables) {
    const inert = (raw: string) => raw.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
    const body = { text: inert(fit(text, (part) => inert(part).length <= 4000)), mrkdwn: false, parse: "none" };
    return { url: urlIn(variables, "SLACK_WEBHOOK_URL"), body };
  },
  confirms(answer, { url }) {
    const said = answer.body.trim();
    // A workflow's URL answers with JSON, or with nothing.
    return (
      said === "ok" || fieldsOf(answer).ok === true || (said === "" && /\/(workflows|triggers)\//.test(url.pathname))
    );
  },
  fallback: {
    setup: "case $SLACK_WEBHOOK_URL in */workflows/* | */triggers/*) plain_receipt= ;; *) plain_receipt=ok ;; esac",
    config: `url = "$SLACK_WEBHOOK_URL"\n${JSON_TYPE}`,
    body: String.raw`printf '{"text":"%s","mrkdwn":false,"parse":"none"}' "$(brief | sed 's/&/\&amp;/g; s/</\&lt;/g; s/>/\&gt;/g' | json)"`,
    // curl prints the bodies of its earlier tries too.
    receipts: ["*ok", `*'"ok":true'*`, '"$plain_receipt"'],
  },
};

const DISCORD_FLAGS = { noEmbeds: 4, silent: 4096 };

/** Discord may block a client that does not name itself in this form. */
const DISCORD_AGENT = "DiscordBot (opsbot-core, 1)";

const discord: Service = {
  title: "Discord",
  secrets: [{ name: "DISCORD_WEBHOOK_URL", help: "from the channel's settings, under Integrations, Webhooks" }],
  request({ text, event }, variables) {
    const url = urlIn(variables, "DISCORD_WEBHOOK_URL");
    // The URL that Discord hands out has no version, and so gets an old API that gives waits in milliseconds.
    url.pathname = url.pathname.replace(/\/api(\/v\d+)?\/webhooks\//, "/api/v10/webhooks/");
    url.searchParams.set("wait", "true");
    // Markdown has no off switch. A zero-width space between backticks keeps the text from closing its code block.
    const fenced = (raw: string) => `\`\`\`\n${raw.replace(/`(?=`)/g, "`\u200b")}\n\`\`\``;
    const content = fenced(fit(text, (part) => fenced(part).length <= 2000));
    const flags = DISCORD_FLAGS.noEmbeds | (event === "recovery" ? DISCORD_FLAGS.silent : 0);
    return { url, headers: { "user-agent": DISCORD_AGENT }, body: { content, allowed_mentions: { parse: [] }, flags } };
  },
  confirms: (answer) => fieldsOf(answer).id !== undefined,
  fallback: {
    setup: `url=$(printf %s "$DISCORD_WEBHOOK_URL" | sed -E 's,/api(/v[0-9]+)?/webhooks/,/api/v10/webhooks/,')`,
    config: `url = "$url$(case $url in (*\\?*) echo '&' ;; (*) echo '?' ;; esac)wait=true"\nuser-agent = "${DISCORD_AGENT}"\n${JSON_TYPE}`,
    body: `# shellcheck disable=SC2016 # A code block, in which nothing is markup.
  printf '{"content":"\`\`\`\\\\n%s\\\\n\`\`\`","allowed_mentions":{"parse":[]},"flags":4}' "$(brief | tr '\`' "'" | json)"`,
    receipts: [`*'"id"'*`],
  },
};

const TELEGRAM_API = "https://api.telegram.org";

const telegram: Service = {
  title: "Telegram",
  secrets: [
    { name: "TELEGRAM_BOT_TOKEN", help: "the token that @BotFather gives" },
    { name: "TELEGRAM_CHAT_ID", help: "the chat to write to; send the bot a message there first" },
  ],
  optional: [
    { name: "TELEGRAM_THREAD_ID", help: "a topic in that chat" },
    { name: "TELEGRAM_API_URL", help: "a Bot API server of your own" },
  ],
  request(notice, variables) {
    const { TELEGRAM_BOT_TOKEN: token = "", TELEGRAM_CHAT_ID: chat, TELEGRAM_THREAD_ID: thread } = variables;
    if (!/^\d+:[\w-]+$/.test(token)) throw new BadVariable("TELEGRAM_BOT_TOKEN is not of the form 123456:letters");
    if (thread && !/^\d+$/.test(thread)) throw new BadVariable("TELEGRAM_THREAD_ID is not a number");
    const url = urlIn(variables, "TELEGRAM_API_URL", TELEGRAM_API);
    url.pathname = `${url.pathname.replace(/\/+$/, "")}/bot${token}/sendMessage`;
    const text = fit(notice.text, (part) => part.length <= 4096);
    const body = {
      chat_id: chat,
      message_thread_id: thread ? Number(thread) : undefined,
      text,
      // Outside a block, @name and /command become links even with no parse_mode.
      entities: [{ type: "pre", offset: 0, length: text.length }],
      link_preview_options: { is_disabled: true },
      disable_notification: notice.event === "recovery",
    };
    return { url, body };
  },
  confirms: (answer) => fieldsOf(answer).ok === true,
  moved(answer) {
    const chat = fieldsOf(answer).parameters?.migrate_to_chat_id;
    return chat === undefined ? undefined : { TELEGRAM_CHAT_ID: String(chat) };
  },
  fallback: {
    config: `url = "$(printf %s "\${TELEGRAM_API_URL:-${TELEGRAM_API}}" | sed 's,/*$,,')/bot$TELEGRAM_BOT_TOKEN/sendMessage"\n${JSON_TYPE}`,
    body: `printf '{"chat_id":"%s",%s"text":"%s","entities":[{"type":"pre","offset":0,"length":%s}],"link_preview_options":{"is_disabled":true}}' \\
    "$TELEGRAM_CHAT_ID" "\${TELEGRAM_THREAD_ID:+\\"message_thread_id\\":$TELEGRAM_THREAD_ID,}" "$(brief | json)" \\
    "$(($(brief | iconv -f UTF-8 -t UTF-16LE | wc -c) / 2))"`,
    receipts: [`*'"ok":true'*`],
  },
};

const NTFY_PRIORITY: Record<string, string> = { alert: "high", reminder: "high", recovery: "low" };

const ntfy: Service = {
  title: "ntfy",
  secrets: [{ name: "NTFY_URL", help: "the topic's URL, such as https://ntfy.sh/a-name-nobody-can-guess" }],
  optional: [{ name: "NTFY_TOKEN", help: "an access token, for a protected topic" }],
  request: ({ text, event }, variables) => ({
    url: urlIn(variables, "NTFY_URL"),
    headers: { priority: NTFY_PRIORITY[event] ?? "default", ...bearer(variables, "NTFY_TOKEN") },
    body: fit(text, (part) => Buffer.byteLength(part) < 4096),
  }),
  confirms: (answer) => fieldsOf(answer).id !== undefined,
  fallback: {
    config: `url = "$NTFY_URL"\nheader = "Priority: high"\n\${NTFY_TOKEN:+oauth2-bearer = $NTFY_TOKEN}`,
    body: "brief",
    receipts: [`*'"id"'*`],
  },
};

const webhook: Service = {
  title: "the webhook",
  secrets: [{ name: "WEBHOOK_URL", help: "where to POST each message as JSON" }],
  optional: [{ name: "WEBHOOK_TOKEN", help: "sent as a bearer token" }],
  request: (notice, variables) => ({
    url: urlIn(variables, "WEBHOOK_URL"),
    headers: bearer(variables, "WEBHOOK_TOKEN"),
    body: { ...notice, text: fit(notice.text, (part) => Buffer.byteLength(part) <= 65_536) },
  }),
  confirms: () => true,
  fallback: {
    config: `url = "$WEBHOOK_URL"\n${JSON_TYPE}\n\${WEBHOOK_TOKEN:+oauth2-bearer = $WEBHOOK_TOKEN}`,
    body: `printf '{"event":"%s","incident":"%s","cause":"%s","bot":"%s","host":"%s","text":"%s"}' \\
    "$OPSBOT_EVENT" "$OPSBOT_INCIDENT" "$OPSBOT_CAUSE" "$OPSBOT_NAME" "$(uname -n | json)" "$(brief | json)"`,
    receipts: ["*"],
  },
};

export const CHANNELS = ["slack", "discord", "telegram", "ntfy", "webhook"] as const;

export type Channel = (typeof CHANNELS)[number];

export const SERVICES: Record<Channel, Service> = { slack, discord, telegram, ntfy, webhook };
