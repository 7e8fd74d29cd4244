const utf16 = (text) => Buffer.from(`\uFEFF${text.replaceAll("\n", "\r\n")}`, "utf16le");

/** The bytes of a text, as editors and shells save it. */
export const SAVED = {
  "nothing unusual": (text) => Buffer.from(text),
  "a byte-order mark and CRLF": (text) => Buffer.from(`\uFEFF${text.replaceAll("\n", "\r\n")}`),
  "blank lines": (text) => Buffer.from(`\n${text.replaceAll("\n", " \n\n")}`),
  "no final newline": (text) => Buffer.from(text.trimEnd()),
  "UTF-16 from PowerShell": utf16,
  "big-endian UTF-16": (text) => utf16(text).swap16(),
};
