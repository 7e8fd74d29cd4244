/** Shell code for a hook. A missing program must not fail it: the client would show that on every call, or deny the call. */
export function execIfPresent(quoted: string): string {
  return `[ -x ${quoted} ] || exit 0; exec ${quoted}`;
}
