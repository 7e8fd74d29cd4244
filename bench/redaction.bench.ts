import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { globSync } from "tinyglobby";
import { redactorFor } from "../monitors/review/redact.ts";
import { SECRET_PLACES } from "../test/unit/monitors/review/secret-places.ts";
import { table } from "./report.ts";

const SECRET = "Zq7Kd92mPw4Lr8Tn5Vb";
/** A file with a longer line is minified, or is data. */
const MAX_LINE = 500;

export default function redaction(): string {
  const empty = mkdtempSync(`${tmpdir()}/opsbot-bench-`);
  const redact = redactorFor(empty, undefined, {});
  rmSync(empty, { recursive: true });
  const own = execFileSync("git", ["ls-files", "src/*.ts", "monitors/*.ts"], { encoding: "utf8" }).trim().split("\n");
  const corpora = {
    "This project's source": own,
    "Its packages' code": globSync("node_modules/**/*.{js,ts}"),
    "Its packages' manuals": globSync("node_modules/**/*.md"),
    "Python's library": globSync("/usr/lib/python3.*/**/*.py"),
  };
  const rows = Object.entries(corpora).map(([name, files]) => {
    const texts = files
      .map((file) => readFileSync(file, "utf8"))
      .filter((text) => text.split("\n").every(({ length }) => length <= MAX_LINE));
    const lines = texts.reduce((sum, text) => sum + text.split("\n").length, 0);
    const hidden = texts.reduce((sum, text) => sum + marksIn(redact(text)) - marksIn(text), 0);
    return [name, lines.toLocaleString("en"), String(hidden), ((1000 * hidden) / lines).toFixed(2)];
  });
  const caught = SECRET_PLACES.filter((form) => !redact(form.replace("%", SECRET)).includes(SECRET));
  const planted = `${caught.length} of ${SECRET_PLACES.length} planted secrets are hidden.`;
  return `${table([["Ordinary text", "Lines", "Pieces hidden", "Per 1,000 lines"], ...rows])}\n\n${planted}`;
}

const marksIn = (text: string) => text.split("[redacted]").length - 1;
