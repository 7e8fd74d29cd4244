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

/** The end of a name whose value is a secret. */
const NAME =
  /(?:secret|token|passw(?:or)?d|passphrase|credentials?|[_-](?:pass|pwd|auth)|(?:api|access|account|private|secret|signing|encryption|master|license)[_-]?key(?:_base)?|密码|密碼|密钥|密鑰|口令)/
    .source;
/** Code that only refers to a secret, which a reviewer needs to see. */
const REFERENCE =
  /(?:\$[{(]|\$[a-z_]{1,60}(?![^\s"'])|[{[(=>]|[a-z_.]{1,80}[([]|(?:process|os|env|this|self|config|settings|options)\.|(?:string|str|number|boolean|true|false|null|none|undefined|await|new)(?![^\s,;)]))/
    .source;
const VALUE = /("(?:\\.|[^"\\\n]){1,4096}[^"\n]*"?|'[^'\n]+'?|[^\s"']\S*)/.source;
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
  new RegExp(`${NAME}\\\\?["']?[ \\t]{0,40}(?::=|=>|[:=：])[ \\t]{0,40}(?!${REFERENCE})${VALUE}`, "dgi"),
  new RegExp(`(?<![\\w-])--[a-z-]{0,30}${NAME} (?!-|${REFERENCE})${VALUE}`, "dgi"),
  new RegExp(`\\b[A-Z\\d]{1,40}(?:_[A-Z\\d]{1,40}){0,8}_KEY=(?!${REFERENCE})${VALUE}`, "dg"),
  /\b(?:authorization|cookie)\\?["']?[ \t]{0,9}:[ \t]{0,9}\\?["']?([^\n]+)/dgi,
  /\bBearer ([\w.~+/=-]{16}[\w.~+/=-]*)/dg,
  /:\/\/[^\s/:]{0,200}:([^\s/]{1,1000})@/dg,
  /[?&](?:key|sig|signature|x-amz-signature)=([^\s&"']+)/dgi,
  /\bcurl\b[^\n]{0,200}? (?:-u|--user)[ =]["']?[^\s:]{1,100}:([^\s"']+)/dg,
];
