#!/bin/sh
# Written by opsbot-core, whose own path has a version in it. Units, hooks, skills and allow rules name this file in its
# place, so that they outlast that version. `opsbot-core upgrade` writes it again.
export OPSBOT_FORWARDED=1
launcher='{{launcher}}'
[ ! -x "$launcher" ] || exec "$launcher" "$@"

# shellcheck disable=SC3013,SC1083 # Every sh has -nt, and POSIX since 2024.
for other in /{{anyVersion}}/*; do
  [ -x "$other" ] || continue
  if [ ! -x "$launcher" ] || [ "${other%/*}" -nt "${launcher%/*}" ]; then launcher=$other; fi
done
[ ! -x "$launcher" ] || exec "$launcher" "$@"

# shellcheck disable=SC3013 # The same holds for -ef.
if other=$(command -v opsbot-core) && [ ! "$other" -ef "$0" ]; then exec "$other" "$@"; fi

# A hook that fails shows on every tool call, and exit 2 would deny the call.
case $* in 'gate check'* | 'hook event'* | 'cold-start '*--client*) exit 0 ;; esac
printf 'opsbot-core: %s is gone, and no other version has it. Install opsbot-core again.\n' "$launcher" >&2
exit 127
