import { Fault } from "../system/fault.ts";
import { oneLine } from "../system/text.ts";
import { parseSpan, parseTime } from "../system/time.ts";

export const asCount = reader(
  (text) => (/^\d{1,15}$/.test(text) ? Number(text) : undefined),
  "a whole number, 0 or more",
);
export const asDays = reader(
  (text) => (/^[1-9]\d*$/.test(text) && Number(text) <= 1000 ? Number(text) : undefined),
  "a whole number from 1 to 1000",
);
export const asSpan = reader(parseSpan, "a whole number and a unit, such as 90s, 45m, 2h or 1d");
export const asTime = reader(parseTime, "a time with its zone, such as 2026-03-01T09:30:00Z");

function reader(parse: (text: string) => number | undefined, expected: string) {
  return (flag: string, text: string | undefined): number => {
    const value = text === undefined ? undefined : parse(text);
    if (value !== undefined) return value;
    const problem = text === undefined ? "is required" : `cannot be "${oneLine(text)}"`;
    throw new Fault("unusable", `${flag} ${problem}. Give ${expected}.`);
  };
}
