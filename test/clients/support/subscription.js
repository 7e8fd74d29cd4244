import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const HEADER = "anthropic-ratelimit-unified";

/** After `signIn`, swaps Claude Code's key for a dummy subscription, which is what gives it its limit screens. */
export function subscribe({ HOME }, settings = {}) {
  const update = (path, change) =>
    writeFileSync(join(HOME, path), JSON.stringify(change(JSON.parse(readFileSync(join(HOME, path), "utf8")))));
  const login = {
    ANTHROPIC_API_KEY: undefined,
    CLAUDE_CODE_OAUTH_TOKEN: "dummy-token",
    CLAUDE_CODE_SUBSCRIPTION_TYPE: "max",
  };
  update(".claude/settings.json", (old) => ({ ...old, ...settings, env: { ...old.env, ...login } }));
  const oauthAccount = {
    accountUuid: "account",
    organizationUuid: "organization",
    emailAddress: "operator@example.test",
    billingType: "stripe_subscription",
  };
  update(".claude.json", (old) => ({ ...old, oauthAccount }));
}

/** The model's step for a subscription whose five-hour limit lasts until `resets`. */
export const limitedUntil = (resets) => ({
  status: 429,
  headers: {
    [`${HEADER}-status`]: "rejected",
    [`${HEADER}-reset`]: Math.ceil(resets / 1000),
    [`${HEADER}-representative-claim`]: "five_hour",
    [`${HEADER}-overage-status`]: "rejected",
    [`${HEADER}-overage-disabled-reason`]: "org_level_disabled",
  },
});
