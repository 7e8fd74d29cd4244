import { fieldsOf } from "../reply.ts";
import { JSON_TYPE, type Service, urlIn } from "../service.ts";

const DISCORD_FLAGS = { noEmbeds: 4, silent: 4096 };

/** Discord may block a client that does not name itself in this form. */
const DISCORD_AGENT = "DiscordBot (opsbot-core, 1)";

// Markdown has no off switch. A zero-width space between backticks keeps the text from closing its code block.
const fenced = (raw: string) => `\`\`\`\n${raw.replace(/`(?=`)/g, "`\u200b")}\n\`\`\``;

export const discord: Service = {
  title: "Discord",
  secrets: [{ name: "DISCORD_WEBHOOK_URL", help: "from the channel's settings, under Integrations, Webhooks" }],
  fits: (text) => fenced(text).length <= 2000,
  request({ text, event }, variables) {
    const url = urlIn(variables, "DISCORD_WEBHOOK_URL");
    // The URL that Discord hands out has no version, and so gets an old API that gives waits in milliseconds.
    url.pathname = url.pathname.replace(/\/api(\/v\d+)?\/webhooks\//, "/api/v10/webhooks/");
    url.searchParams.set("wait", "true");
    const content = fenced(text);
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
