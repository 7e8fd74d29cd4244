// Secrets that are known by where they stand. The rules for a pattern are those of shapes.ts.

/** The end of a name whose value is a secret. */
const NAME =
  /(?:secret|token|passw(?:or)?d|passphrase|credentials?|[_-](?:pass|pwd|auth)|(?:api|access|account|private|secret|signing|encryption|master|license)[_-]?key(?:_base)?|密码|密碼|密钥|密鑰|口令)/
    .source;
/** Code that only refers to a secret, which a reviewer needs to see. */
const REFERENCE =
  /(?:\$[{(]|\$[a-z_]{1,60}(?![^\s"'])|[{[(=>]|[a-z_.]{1,80}[([]|(?:process|os|env|this|self|config|settings|options)\.|(?:string|str|number|boolean|true|false|null|none|undefined|await|new|void|\d{1,3})(?![^\s,;)])|[a-z_]{1,40}(?:\??\.[a-z_]{1,40}){1,5}[,;)]{1,3}(?!\S))/
    .source;
const VALUE = /("(?:\\.|[^"\\\n]){1,4096}[^"\n]*"?|'[^'\n]+'?|[^\s"']\S*)/.source;
/** With no quotes or sign of assignment to go by, a word is a secret only if it does not look like a word. */
const ODD_WORD =
  /(["'`][^\s"'`]{4,200}["'`]|(?=[!-~]{0,60}(?:\d|[a-z][!@#$%^&*+]))(?![$<{[(]|\w{1,60}[(.]\D)[!-+\--~]{6,200})/.source;
const QUOTED = /("(?!\$)[^"\n]{1,4096}"|'(?!\$)[^'\n]{1,4096}'|`(?!\$)[^`\n]{1,4096}`)/.source;
const GAP = "[ \\t]{0,40}";
const place = (source: string) => new RegExp(source, "dgim");

const ASSIGNMENTS = [
  // With a type, as in `password: str = "…"` or `var token string = "…"`.
  place(`${NAME}\\??(?:${GAP}:${GAP}| )[\\w.&'<>[\\]|? ]{1,60}(?<![<>])=${GAP}[bru@]?${QUOTED}`),
  // Wrapped onto the next line, or to a name that is short, has a suffix or only ends in KEY.
  place(`${NAME}["']?${GAP}[:=]${GAP}\\r?\\n${GAP}(?=["'])${ODD_WORD}`),
  place(
    `(?:(?<![a-z])(?:pass|pwd|pw)|${NAME}_[a-z\\d_]{1,20})["']?${GAP}[:=]${GAP}(?=\\S{0,60}[a-z]\\S{0,60}\\d|\\S{0,60}\\d\\S{0,60}[a-z])${ODD_WORD}`,
  ),
  new RegExp(`[A-Z\\d]_KEY["']?${GAP}[:=]${GAP}(?=\\S{0,60}\\d)${ODD_WORD}`, "dg"),
  place(`auth(?:=|\\w{0,20})\\(${GAP}["'][^"'\\n]{1,100}["'],${GAP}${QUOTED}`),
  // To an index, or through a call, as in `env["TOKEN"] = "…"`, `setPassword("…")` or `setenv("TOKEN", "…")`.
  place(`${NAME}["']?\\]${GAP}(?:\\|\\|)?=${GAP}${QUOTED}`),
  place(`(?:set|with)_?[a-z_]{0,30}${NAME}\\(${GAP}${QUOTED}`),
  place(`\\(${GAP}["'][\\w.-]{0,60}${NAME}["']${GAP},${GAP}(?=["'])${ODD_WORD}`),
  // As a default, as in `process.env.TOKEN || "…"` or `${TOKEN:-…}`.
  place(`${NAME}["'\\])]{0,3}${GAP}(?:\\|\\||\\?\\?|or)${GAP}(?=["'])${ODD_WORD}`),
  place(`\\$\\{\\w{0,60}${NAME}:?[-=](?!\\$)([^}\\n]{1,1000})`),
  place(`^${GAP}(?:ENV|ARG|#define|setenv|set -g?x|SetEnv) +\\w{0,60}${NAME} +(?!${REFERENCE})${VALUE}`),
];

const MARKUP = [
  place(`${NAME}(?:[:：]\\*\\*|\\*\\*[:：])${GAP}${ODD_WORD}`),
  place(
    `<[\\w:.-]{0,40}${NAME}(?: [^<>]{0,200})?>\\s{0,40}(?:<!\\[CDATA\\[)?(?![$#{])([^<\\s][^<\\n]{0,4096})(?=\\s{0,40}</)`,
  ),
  // A name and its value side by side, as Kubernetes, .NET's settings and property lists have them.
  place(
    `(?:name|key)["']?${GAP}[:=]${GAP}["']?[\\w.:-]{0,60}${NAME}["']?,?\\s{1,80}["']?value["']?${GAP}[:=]${GAP}(?!${REFERENCE})${VALUE}`,
  ),
  place(`${NAME}(?:</key>\\s{0,80}<string>|["']>)(?![$#{])([^<\\s][^<\\n]{0,4096})(?=</)`),
  place(`${NAME}:${GAP}[|>]-?\\n[ \\t]{1,40}(\\S[^\\n]*)`),
];

const COMMANDS = [
  new RegExp(`\\b(?:mysql|mariadb)[a-z-]{0,10}\\b[^\\n|;&]{0,200}? -p(?!${REFERENCE})${VALUE}`, "dg"),
  new RegExp(
    `\\b(?:(?:sshpass|mongo[a-z]{0,8}|(?:docker|podman|az|oc|helm registry) login)\\b[^\\n|;&]{0,200}? -p|redis-cli\\b[^\\n|;&]{0,200}? -a|(?:sqlcmd|zip|unzip|mosquitto_[ps]ub)\\b[^\\n|;&]{0,200}? -P|ldap[a-z]{1,8}\\b[^\\n|;&]{0,200}? -w) ?(?!-|${REFERENCE})${VALUE}`,
    "dg",
  ),
  place(
    `(?<![\\w-])-(?:(?:store|key|src|dest){0,2}pass(?:word|in|out)?|token) (?:pass:)?(?!-|env:|file:|${REFERENCE})${VALUE}`,
  ),
  place(`\\b(?:config(?:ure)? set|secrets? set) \\S{0,100}${NAME} (?:--body )?(?!-|${REFERENCE})${VALUE}`),
  place(`\\b(?:requirepass|masterauth|login \\S{1,100} password) (?!${REFERENCE})${VALUE}`),
  place(
    `\\b(?:echo|printf)(?: -n| '?%s'?)? (?!${REFERENCE}|["']\\$)${VALUE}(?=${GAP}\\|[^\\n]{0,200}(?:--password-stdin|--with-token|sudo -S|chpasswd))`,
  ),
  // SQL. Of an insert that has such a column, the whole row is hidden.
  place(
    `\\binsert into [^\\n;]{1,200}?${NAME}[^;)]{0,200}\\)\\s{0,40}values\\s{0,40}\\((?=[^)]{0,500}')([^;\\n]{1,2000})`,
  ),
  place(`\\b(?:password|identified(?: with \\w{1,40})? by)[ (]${GAP}N?('(?!%s|\\$|:)[^'\\n]{1,1000}')`),
];

const ADDRESSES = [
  // A token in the place of a URL's user, the forms of connection string that are no URL, and a code in a query.
  /:\/\/(?=[^\s/:@]{0,200}\d)([^\s/:@]{16,1000})@/dg,
  /[;"']\s?Pwd=(?![${])([^;\s"']+)/dgi,
  /(?<![\w/:])[\w.-]{1,60}:([^\s@:]{1,200})@(?:tcp|unix)\(/dg,
  /\bjdbc:oracle:\w{1,10}:\w{1,60}\/([^\s@]{1,200})@/dg,
  /[?&](?:code|auth|pass|pwd|jwt|session_?id)=(?![${])([^\s&"']{12}[^\s&"']*)/dgi,
];

const SENTENCES = [
  place(
    `\\b(?:password|passphrase|passcode|secret|token|(?:api|access|secret|license) key)(?: (?:for|of|to|on)(?: [\\w.@-]{1,40}){1,4})?(?: (?:is|was|to))?(?: now)?:? ${ODD_WORD}`,
  ),
  place(`(?:密码|密碼|密钥|密鑰|口令|令牌|token|key) ?(?:是|为|為|改成|改为|改為|设为|設為)[:：]? ?${ODD_WORD}`),
];

export const PLACES: readonly RegExp[] = [
  new RegExp(`${NAME}\\\\?["']?[ \\t]{0,40}(?::=|=>|[:=：])[ \\t]{0,40}(?!${REFERENCE})${VALUE}`, "dgi"),
  new RegExp(`(?<![\\w-])--[a-z-]{0,30}${NAME} (?!-|${REFERENCE})${VALUE}`, "dgi"),
  new RegExp(`\\b[A-Z\\d]{1,40}(?:_[A-Z\\d]{1,40}){0,8}_KEY=(?!${REFERENCE})${VALUE}`, "dg"),
  /\b(?:authorization|cookie)\\?["']?[ \t]{0,9}:[ \t]{0,9}\\?["']?([^\n]+)/dgi,
  /\bBearer ([\w.~+/=-]{16}[\w.~+/=-]*)/dg,
  /:\/\/[^\s/:]{0,200}:(?!\d{1,5}\/)((?:[^\s/@]{0,200}\/){0,3}[^\s/]{1,1000})@/dg,
  /[?&](?:key|sig|signature|x-amz-signature)=([^\s&"']+)/dgi,
  /\bcurl\b[^\n]{0,200}? (?:-u|--user)[ =]["']?[^\s:]{1,100}:([^\s"']+)/dg,
  ...ASSIGNMENTS,
  ...MARKUP,
  ...COMMANDS,
  ...ADDRESSES,
  ...SENTENCES,
];
