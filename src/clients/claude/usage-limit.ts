import type { UsageLimitSigns } from "../client.ts";
import { lastMenu } from "../last-menu.ts";

const MENU_OPTION = /wait for limit to reset|continue automatically|upgrade your plan|usage credits/i;
const WAITING = /\bContinuing (automatically|shortly)\b/;

export const usageLimit: UsageLimitSigns = {
  shownIn(rows) {
    const menu = lastMenu(rows);
    if (menu?.heading.includes("What do you want to do?") && MENU_OPTION.test(menu.options)) return "menu";
    const footer = rows.slice(rows.findLastIndex(({ text }) => /^\S/.test(text)) + 1);
    return WAITING.test(footer.map(({ text }) => text.trim()).join(" ")) ? "waiting" : undefined;
  },
  continuePrompt:
    /^\s*(Your claude\.ai usage|You can continue now)\b.{0,80}Continue the task you were working on when the (usage )?limit was reached/,
};
