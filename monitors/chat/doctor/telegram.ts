import * as z from "zod/mini";
import { no, type Variables, type Verdict, yes } from "../../../src/monitor-api.ts";
import { requestJson } from "../request.ts";
import { methodUrl } from "../services/telegram.ts";

const account = z.object({
  id: z.number(),
  username: z.string(),
  can_read_all_group_messages: z.optional(z.boolean()),
});

/** It never asks for updates, since that would end the monitor's own poll. */
export async function checkTelegram(variables: Variables, signal: AbortSignal): Promise<Verdict> {
  const ask = async <T>(method: string, result: z.ZodMiniType<T>, body = {}) => {
    const request = { title: "Telegram", url: methodUrl(variables, method), body, signal };
    return (await requestJson(request, z.object({ result }))).result;
  };
  const me = await ask("getMe", account);
  const name = `@${me.username}`;
  if ((await ask("getWebhookInfo", z.object({ url: z.string() }))).url) {
    return no(
      `Telegram sends the messages of ${name} to a webhook, so they cannot be read here`,
      "Get a token for this bot alone from @BotFather, or call deleteWebhook if nothing needs the webhook.",
    );
  }
  const chat = variables.TELEGRAM_CHAT_ID ?? "";
  const isGroup = /^[-@]/.test(chat);
  if (isGroup && !me.can_read_all_group_messages) {
    const { status } = await ask("getChatMember", z.object({ status: z.string() }), { chat_id: chat, user_id: me.id });
    if (status !== "administrator") {
      return no(
        `${name} is in privacy mode, so Telegram keeps the group's plain messages from it`,
        "Make it an admin of the group. Or turn the mode off with /setprivacy at @BotFather, and add it to the group again.",
      );
    }
  }
  return yes(`Telegram lets ${name} read its messages`);
}
