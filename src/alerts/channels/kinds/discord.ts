import { fieldsOf } from "../reply.ts";
import {
  apiRootInShell,
  apiUrl,
  BadVariable,
  bearer,
  JSON_TYPE,
  type Notice,
  type Service,
  urlIn,
  type Variables,
} from "../service.ts";

const DISCORD_API = "https://discord.com/api/v10";
const FLAGS = { noEmbeds: 4, silent: 4096 };

/** Discord may block a client that does not name itself in this form. */
const DISCORD_AGENT = "DiscordBot (opsbot-core, 1)";

/** Where a path of the API is, and how the bot signs in. */
export function discordApi(variables: Variables, path: string) {
  return {
    url: apiUrl(variables, "DISCORD_API_URL", DISCORD_API, path),
    headers: { "user-agent": DISCORD_AGENT, ...bearer(variables, "DISCORD_BOT_TOKEN", "Bot") },
  };
}

/** Markdown has no off switch. A zero-width space between backticks keeps the text from closing its code block. */
const fenced = (raw: string) => `\`\`\`\n${raw.replace(/`(?=`)/g, "`\u200b")}\n\`\`\``;
const fits = (text: string) => fenced(text).length <= 2000;
const confirms: Service["confirms"] = (answer) => fieldsOf(answer).id !== undefined;

function bodyOf({ text, event }: Notice) {
  const flags = FLAGS.noEmbeds | (event === "recovery" ? FLAGS.silent : 0);
  return { content: fenced(text), allowed_mentions: { parse: [] }, flags };
}

const CURL_HEADERS = `user-agent = "${DISCORD_AGENT}"\n${JSON_TYPE}`;
const inShell = {
  body: `# shellcheck disable=SC2016 # A code block, in which nothing is markup.
  printf '{"content":"\`\`\`\\\\n%s\\\\n\`\`\`","allowed_mentions":{"parse":[]},"flags":4}' "$(brief | tr '\`' "'" | json)"`,
  receipts: [`*'"id"'*`],
};

const asBot: Service = {
  title: "Discord",
  secrets: [
    { name: "DISCORD_BOT_TOKEN", help: "from your application's Bot page in the developer portal" },
    { name: "DISCORD_CHANNEL_ID", help: "the id of a channel that the bot may read and write" },
  ],
  optional: [{ name: "DISCORD_API_URL", help: "the root of the API with its version, if it is not Discord's own" }],
  fits,
  request(notice, variables) {
    // A thread is a channel of its own.
    const channel = notice.thread ?? notice.conversation ?? variables.DISCORD_CHANNEL_ID ?? "";
    if (!/^\d+$/.test(channel)) throw new BadVariable("DISCORD_CHANNEL_ID is not a number");
    return { ...discordApi(variables, `channels/${channel}/messages`), body: bodyOf(notice) };
  },
  confirms,
  fallback: {
    ...inShell,
    config: `url = "${apiRootInShell("DISCORD_API_URL", DISCORD_API)}/channels/$DISCORD_CHANNEL_ID/messages"\nheader = "Authorization: Bot $DISCORD_BOT_TOKEN"\n${CURL_HEADERS}`,
  },
};

export const discord: Service = {
  title: "Discord",
  secrets: [{ name: "DISCORD_WEBHOOK_URL", help: "from the channel's settings, under Integrations, Webhooks" }],
  fits,
  request(notice, variables) {
    const url = urlIn(variables, "DISCORD_WEBHOOK_URL");
    // The URL that Discord hands out has no version, and so gets an old API that gives waits in milliseconds.
    url.pathname = url.pathname.replace(/\/api(\/v\d+)?\/webhooks\//, "/api/v10/webhooks/");
    url.searchParams.set("wait", "true");
    return { url, headers: { "user-agent": DISCORD_AGENT }, body: bodyOf(notice) };
  },
  confirms,
  asBot,
  fallback: {
    ...inShell,
    setup: `url=$(printf %s "$DISCORD_WEBHOOK_URL" | sed -E 's,/api(/v[0-9]+)?/webhooks/,/api/v10/webhooks/,')`,
    config: `url = "$url$(case $url in (*\\?*) echo '&' ;; (*) echo '?' ;; esac)wait=true"\n${CURL_HEADERS}`,
  },
};
