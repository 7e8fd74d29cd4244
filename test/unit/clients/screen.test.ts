import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { holdsOnly, readScreen } from "../../../src/clients/screen.ts";

const RULE = "─".repeat(60);
const sgr = (codes, text) => `\u001b[${codes}m${text}\u001b[0m`;
const claude = (box, { above = "● Done.", footer = "  ? for shortcuts" } = {}) =>
  [above, "", sgr("2", RULE), box, sgr("2", RULE), footer, "", ""].join("\n");
const codex = (prompt, above = "• Done.", footer = "  100% context left") =>
  `› Run a cycle.\n\n${above}\n\n${prompt}\n\n${footer}\n\n`;
const ASK = `› ${sgr("2", "Ask")}`;
const MODE = "  ⏸ manual mode on";
const LIMIT_WAIT = "  ⚠ Usage limit reached · limit resets 5:37pm\n    Continuing shortly · esc to cancel";
const PERMISSION = `${RULE}\n Bash command\n\n Do you want to proceed?\n ❯ 1. Yes\n   2. No\n\n Esc to cancel`;

describe("Claude Code", () => {
  test.each([
    ["empty", "a bare prompt", claude("❯")],
    ["empty", "a painted cursor", claude(`❯\u00a0${sgr("7", " ")}`)],
    ["empty", "CRLF rows", claude("❯ ").replaceAll("\n", "\r\n")],
    ["empty", "a named box", `──── ops ──\n❯\n${RULE}`],
    ["empty", "a faint placeholder", claude(`❯ ${sgr("0;2", "Try this")}`)],
    ["empty", "a placeholder under the cursor", claude(`❯ ${sgr("7", "T")}${sgr("2", "ry this")}`)],
    ["empty", "a wrapped placeholder", claude(`❯ ${sgr("2", "Try this\n  and that")}`)],
    ["empty", "the retry placeholder, unstyled", claude("❯ Send a message to try again")],
    ["empty", "a quoted dialog", claude("❯", { above: PERMISSION })],
    ["empty", "a quoted spinner", claude("❯", { above: "● It said:\n  ✻ Thinking… (esc to interrupt)" })],
    ["empty", "a finished turn", claude("❯", { above: "✻ Worked for 12s" })],
    ["empty", "an answer that trails off", claude("❯", { above: "● Nothing new so far…" })],
    ["empty", "a name that fills the edge", ` a very long name… ─\n❯\n${RULE}`],
    ["empty", "the wait for a limit", claude("❯", { footer: `${LIMIT_WAIT}\n${MODE}` })],
    ["empty", "a status line like a menu", claude("❯", { footer: `  ❯ 1. main\n\n  esc to interrupt\n${MODE}` })],
    ["draft", "text during the wait for a limit", claude("❯ half", { footer: `${LIMIT_WAIT}\n${MODE}` })],
    ["draft", "typed text", claude("❯ half typed")],
    ["draft", "one letter under the cursor", claude(`❯ ${sgr("7", "x")}`)],
    ["draft", "text in true colour", claude(`❯ ${sgr("38;2;2;2;2", "half")}`)],
    ["draft", "text in colour 2", claude(`❯ ${sgr("38;5;2", "half")}`)],
    ["draft", "text after faint ends", claude("\u001b[2m❯ \u001b[22mhalf")],
    ["draft", "text with a faint completion", claude(`❯ /lo${sgr("2", "op")}`)],
    ["draft", "text on a later row", claude("❯\n  second row")],
    ["draft", "only a line break", claude("❯\n")],
    ["draft", "a typed rule and prompt sign", claude(`❯ see\n  ${RULE}\n  ❯`)],
    ["draft", "a typed prompt sign", claude("❯ ❯")],
    ["draft", "a collapsed paste", claude(`❯ ${sgr("2", "[Pasted text #1 +9 lines]")}`)],
    ["draft", "shell mode", claude("!")],
    ["working", "the footer's hint", claude("❯", { footer: "  esc to interrupt" })],
    ["working", "a spinner", claude("❯", { above: "✶ Pondering… (3s)\n  ⎿ Tip: use /help" })],
    ["working", "a spinner with reduced motion", claude("❯", { above: "● Roosting…" })],
    ["working", "a still spinner that names a task", claude("❯", { above: "● Running the tests… (15s)" })],
    ["working", "a hint that is cut short", claude("❯", { footer: `${MODE} · esc to in…` })],
    ["dialog", "a menu below the mode", claude("❯", { footer: `${MODE}\n  ❯ 1. Upgrade` })],
    ["dialog", "a permission prompt in a named session", `❯ Go.\n\n${PERMISSION}\n──── ops ─`],
    ["dialog", "a permission prompt", `❯ Run a cycle.\n\n${PERMISSION}`],
    ["dialog", "a dialog below an old box", `${claude("❯")}${PERMISSION}`],
    ["dialog", "a question", `${RULE}\nWhich?\n❯ 1. Red\n${RULE}\n  2. Chat\nEnter to select`],
    ["dialog", "a menu below the box", claude("❯", { footer: "  ❯ 1. Upgrade\n    2. Wait" })],
    ["unknown", "half a box", `${RULE}\n❯`],
    ["unknown", "a shell below an old box", `${claude("❯")}ops@host:~$ `],
  ])("is %s with %s", (expected, _what, screen) => {
    expect(readScreen(screen)).toBe(expected);
  });
});

describe("Codex", () => {
  test.each([
    ["empty", "a faint placeholder", codex(`${sgr("1", "›")} ${sgr("2", "Explain this codebase")}`)],
    ["empty", "a quoted menu", codex(`› ${sgr("2", "Ask")}`, "• It said:\n  › 1. Yes\n  esc to cancel")],
    ["empty", "the highest effort", codex(ASK.replace("›", "»"))],
    ["empty", "its placeholder, unstyled", codex("› Ask Codex to do anything")],
    ["empty", "a title like a hint", codex(ASK, "", "  ~/bot · Why does\n  esc to interrupt\n  fail?\n  ← for agents")],
    ["draft", "typed text at the highest effort", codex("» half typed")],
    ["draft", "text after the placeholder's words", codex("› Ask Codex to do anything\n  else")],
    ["dialog", "a question with a placeholder", codex(ASK, "  Which?", "  enter to submit answer")],
    ["working", "a status row that is cut short", codex(ASK, "• Working (1m 03s • e…")],
    ["draft", "typed text", codex("› half typed")],
    ["draft", "text on the next row", codex("›\n  second row")],
    ["draft", "only a line break", codex("›\n")],
    ["draft", "text after a blank row", codex("›\n\n  third row")],
    ["working", "its status row", codex("›", "• Working (3s • esc to interrupt)")],
    ["dialog", "an approval", "  Run this command?\n\n› 1. Yes\n  2. No\n\n  Press enter to confirm"],
    ["unknown", "a shell below an old prompt", `${codex("›")}$ `],
  ])("is %s with %s", (expected, _what, screen) => {
    expect(readScreen(screen)).toBe(expected);
  });
});

test.each(["", "\n\n", "ops@host:~$ ", "~/bot on main\n❯ "])("%j is no agent's prompt", (screen) => {
  expect(readScreen(screen)).toBe("unknown");
});

describe("a screen captured from a real client", () => {
  const folder = join(import.meta.dirname, "../../support/fixtures/screens");
  const captured = (name) => readFileSync(join(folder, name), "utf8");
  const SHOWS = {
    empty: /-(fresh|idle|api-error|interrupted)\./,
    working: /-(working|streaming)\./,
    draft: /-draft/,
    dialog: /-(permission|trust)\./,
    unknown: /-(exited|loading)\./,
  };

  test.each(readdirSync(folder))("is read rightly: %s", (name) => {
    expect(name).toMatch(SHOWS[readScreen(captured(name))]);
  });

  test.each(["claude", "codex"])("holds a text only if %s's box has that and no more", (kind) => {
    const holds = (name, text) => holdsOnly(captured(`${kind}-${name}.ansi`), text);
    expect(holds("draft", "half typed")).toBe(true);
    expect(holds("draft-lines", "one\n\nthree")).toBe(true);
    expect(holds("draft-long", "word ".repeat(300))).toBe(true);
    expect(holds("draft-command", "/model")).toBe(true);
    expect(holds("draft", "typed")).toBe(false);
    expect(holds("draft", "not half typed")).toBe(false);
    expect(holds("draft-long", "Go.")).toBe(false);
    expect(holds("idle", "Run a cycle.")).toBe(false);
    expect(holds("permission", "1. Yes")).toBe(false);
  });
});
