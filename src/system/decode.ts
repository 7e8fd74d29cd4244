import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";

/** What `decode` puts in the place of bytes that are not UTF-8. */
export const UNDECODED = "\uFFFD";

/** Bytes as text: UTF-8, or whatever a byte-order mark names. */
export function decode(bytes: Uint8Array): string {
  return legacyHookDecode(bytes);
}
