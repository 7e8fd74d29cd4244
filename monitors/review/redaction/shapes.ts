// Secrets that are known by their own form.
// Each pattern takes linear time: whatever can fail after a repetition has a bounded one before it, or may start only
// where a run of such characters starts. Where a pattern has a group, only the group is the secret.

const TOKENS = [
  /(?:sk|rk)[-_](?=[\w-]{0,80}[\dA-Z])[\w-]{20}/,
  /(?:gh[pousr]_|github_pat_|gl(?:pat|rt|dt|ptt)-|do[por]_v1_|shp(?:at|ss|ca)_|whsec_|dckr_pat_|lin_api_)[\w-]{16}/,
  /(?:npm|hf|gsk)_[A-Za-z\d]{30}/,
  /(?:xox[a-z]|xapp)-[\w-]{10}/,
  /(?:AKIA|ASIA)[A-Z\d]{16}/,
  /(?:AIza|ya29\.|GOCSPX-|pypi-AgE|hvs\.|SG\.|AGE-SECRET-KEY-)[\w.-]{20}/,
  /eyJ[\w-]{8,400}\.[\w-]{8}/,
].map(({ source }) => source);

const KEY_LABEL = /[A-Z\d ]{0,30}PRIVATE KEY(?: BLOCK)?-----/.source;

export const SHAPES: readonly RegExp[] = [
  new RegExp(`(?:(?<![A-Za-z\\d])|(?<=\\\\[nrt]|%[\\dA-F]{2}))(?:${TOKENS.join("|")})(?:[\\w.-]*[\\w-])?`, "dg"),
  // A Telegram bot's token, and webhooks whose address is their password.
  /(?<!\d)\d{8,12}:[\w-]{35}[\w-]*/dg,
  /(?:hooks\.slack\.com\/\w{1,20}|discord(?:app)?\.com\/api\/webhooks|\/bot\/v2\/hook)\/([\w/-]+)/dg,
  // A private key, then the lines of one that `tail`, `grep` or a diff took from between its labels.
  new RegExp(`-----BEGIN ${KEY_LABEL}(?:(?!-----)[^]){0,16000}`, "dg"),
  /(?<![\w+/])(?=[\w+/]{0,76}[a-z])(?=[\w+/]{0,76}[A-Z])(?=[\w+/]{0,76}\d)[A-Za-z\d+/]{64,77}(?=\r?$|\\n)/dgm,
  new RegExp(`(?<![\\w+/=])([\\w+/=]{1,77})\\s{1,9}[-+]?-----END ${KEY_LABEL}`, "dg"),
];
