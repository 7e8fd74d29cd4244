import type { Secret, Service } from "./service.ts";
import { type Channel, SERVICES } from "./services.ts";

/**
 * A channel's script for `escalate.d/`. Its second half must work with neither Node nor this package, since the alarm
 * for that very failure goes through it.
 */
export function channelScript(kind: Channel): string {
  const service = SERVICES[kind];
  const { title, asBot } = service;
  const variables = [...listed(service), ...(asBot ? ["# Or these:", ...listed(asBot)] : [])];
  const file = "${XDG_CONFIG_HOME:-$HOME/.config}/opsbot/$OPSBOT_NAME.env";
  return String.raw`#!/bin/sh
# Sends the message on stdin to ${title}. Exits 78 if trying again is pointless, and 75 if it is not.
# It takes these from ~/.config/opsbot/<name>.env:
${variables.join("\n")}
text=$(cat)
printf '%s\n' "$text" | timeout --foreground 45 "$OPSBOT_CORE" channel send ${kind}
status=$?
case $status in 0 | 75 | 78) exit "$status" ;; esac

# opsbot-core cannot run, which may be the very news. curl sends the gist, and gets the secret through a pipe.
export LC_ALL=C
file=${file}
fail() { echo "$2" >&2 && exit "$1"; }
[ -z "${"${OPSBOT_CHOICES-}"}" ] || fail 75 "a request for approval is sent whole or not at all"
brief() {
  printf %s "$(printf '%s\n' "$text" | tr -d '\000-\011\013-\037' |
    awk '/^Next: / { last = $0; next } NR <= 4 { printf "%.300s\n", $0 } END { printf "%.700s\n", last }' |
    iconv -c -f UTF-8 -t UTF-8)"
}
json() { sed 's/[\\"]/\\&/g; $!s/$/\\n/' | tr -d '\n'; }
${asBot ? `if ${usesBot(service, asBot)}; then\n${curlCommands(asBot)}exit\nfi\n` : ""}${curlCommands(service)}`;
}

function listed({ secrets, optional = [] }: Service): string[] {
  const line = ({ name, help }: Secret, note = "") => `#   ${name}${note}: ${help}`;
  return [...secrets.map((each) => line(each)), ...optional.map((each) => line(each, " (optional)"))];
}

/** The choice that `serviceFor` makes, in shell. */
function usesBot(webhook: Service, asBot: Service): string {
  const values = ({ secrets }: Service) => secrets.map(({ name }) => `\${${name}-}`).join("");
  return `[ -z "${values(webhook)}" ] && [ -n "${values(asBot)}" ]`;
}

function curlCommands({ secrets, fallback }: Service): string {
  const required = secrets.map(({ name }) => `[ -n "\${${name}-}" ] || fail 78 "${name} is not set. Add it to $file"`);
  const received = fallback.receipts.map((body) => `${body}' 2'??`).join(" | ");
  return String.raw`body() {
  ${fallback.body}
}
${[...required, ...(fallback.setup ? [fallback.setup] : [])].join("\n")}
answer=$(body | curl -q --silent --globoff --max-time 10 --retry 2 --retry-max-time 15 --user-agent opsbot-core \
  --data-binary @- --write-out ' %{http_code}' --config /dev/fd/3 3<<END
${fallback.config}
END
) || fail 75 "curl ended with exit $?"
case $answer in
  *' 408' | *' 425' | *' 429' | *' 5'??) fail 75 "the service answered ${"${answer##* }"}" ;;
  *' '[34]??) fail 78 "the service answered ${"${answer##* }"}. Check $file" ;;
  ${received}) ;;
  *) fail 75 "the answer was not a receipt. Check $file" ;;
esac
`;
}
