import { Fault } from "../../system/fault.ts";
import { HOUR, MINUTE, SECOND } from "../../system/time.ts";

/** One argument of `ExecStart=`. Not for the program itself, where systemd refuses quotes and backslashes. */
export function execArgument(word: string): string {
  return /^[\w@+=:,./-]+$/.test(word) ? word : quoted(word).replaceAll("$", () => "$$");
}

/** The value of `Environment=`, where `$` is ordinary. */
export function environmentAssignment(name: string, value: string): string {
  return quoted(`${name}=${value}`);
}

/** The value of `PathExists=` or `PathChanged=`, which knows neither quotes nor backslashes. */
export function pathValue(path: string): string {
  if (!/[\n\r]/.test(path)) return path.replaceAll("%", "%%");
  throw new Fault("refused", `systemd cannot watch ${JSON.stringify(path)}: it has a line break. Move the checkout.`);
}

/** The value of `StandardInputText=`, which knows backslashes but not quotes. */
export function inputLine(line: string): string {
  return line.replaceAll("\\", "\\\\").replaceAll("%", "%%");
}

/** One argument of a command given to `systemd-run`, where `%` is ordinary. */
export function transientArgument(word: string): string {
  return word.replaceAll("$", () => "$$");
}

/** A time span, never zero: systemd reads that as "no limit" or "never". */
export function timeSpan(span: number): string {
  const whole = Math.max(1, Math.round(span));
  const units = Object.entries({ h: HOUR, min: MINUTE, s: SECOND });
  const [unit, size] = units.find(([, size]) => whole % size === 0) ?? ["ms", 1];
  return `${whole / size}${unit}`;
}

function quoted(text: string): string {
  const escaped = text
    .replace(/["\\]/g, "\\$&")
    .replace(/\p{Cc}/gu, (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, "0")}`)
    .replaceAll("%", "%%");
  return `"${escaped}"`;
}
