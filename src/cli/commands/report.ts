import { command } from "../../command.ts";
import { Fault } from "../../system/fault.ts";
import { oneLine } from "../../system/text.ts";

const MAX_DAYS = 1000;

export const reportCommand = command({
  name: "report",
  summary: "Show availability, outages by cause, time to recover and a timeline by day",
  flags: {
    days: { value: "N", help: "how many days, counting today (default: 7)" },
    html: { value: "FILE", help: "write it as one self-contained page" },
  },
  example: "report --days 30 --html report.html",
  async run({ flags: { days = "7", html }, ...call }) {
    if (!/^[1-9]\d*$/.test(days) || Number(days) > MAX_DAYS) {
      throw new Fault("unusable", `--days cannot be "${oneLine(days)}". Give a whole number from 1 to ${MAX_DAYS}.`);
    }
    return (await import("../replies/report.ts")).report(await call.botOrLastGood(), Number(days), html);
  },
});
