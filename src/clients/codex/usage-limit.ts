import type { UsageLimitSigns } from "../client.ts";
import { lastMenu } from "../last-menu.ts";

/** An offer of ways to go on, or the question whether to ask the workspace's owner for more. */
const MENU_HEADING =
  /(Usage limit reached .*(Choose an option below to continue\.|Request increase\?)|workspace credit limit .*Notify owner\?)$/;

export const usageLimit: UsageLimitSigns = {
  shownIn: (rows) => (MENU_HEADING.test(lastMenu(rows)?.heading ?? "") ? "menu" : undefined),
};
