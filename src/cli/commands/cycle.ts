import { command } from "../../command.ts";
import { asCount, asSpan } from "../values.ts";

const replies = () => import("../replies/cycle.ts");

export const cycleCommands = [
  command({
    name: "cycle begin",
    summary: "Take the lock, run the begin scripts and check the inputs",
    example: "cycle begin",
    exits: "0 nothing new, and the cycle is over · 10 new items · 20 degraded · 30 wait",
    run: async (call) => (await replies()).begin(await call.bot(), call.json),
  }),
  command({
    name: "check",
    summary: "Run the heartbeats, record what is new, and show it",
    flags: {
      "no-commit": { help: "leave logs/ uncommitted" },
      peek: { help: "show what is new, and record nothing" },
    },
    example: "check --peek",
    exits: "0 nothing new · 10 new items · 20 degraded · 30 someone else has the checkout",
    async run({ flags, json, ...call }) {
      return (await replies()).check(await call.bot(), { json, peek: flags.peek, commit: !flags["no-commit"] });
    },
  }),
  command({
    name: "cycle end",
    summary: "Close the cycle: pin the watermark, commit, push and release the lock",
    flags: {
      records: { value: "N", help: "how many things the cycle dealt with (required)" },
      degraded: { help: "an input failed, so the watermark stays where it is" },
      summary: { value: "TEXT", help: "a note for the cycle log" },
    },
    example: 'cycle end --records 2 --summary "answered both questions"',
    exits: "0 done · 1 refused",
    async run({ flags, ...call }) {
      const closing = { records: asCount("--records", flags.records), degraded: flags.degraded === true };
      return (await replies()).end(await call.bot(), { ...closing, summary: flags.summary });
    },
  }),
  command({
    name: "cycle extend",
    summary: "Declare long work, which moves the lock's and the watchdog's limits",
    flags: { for: { value: "SPAN", help: "how much longer the cycle may take (required)" } },
    example: "cycle extend --for 3h",
    exits: "0 done · 1 no cycle of yours is open",
    async run({ flags, ...call }) {
      const span = asSpan("--for", flags.for);
      return (await replies()).extend(await call.bot(), span);
    },
  }),
  command({
    name: "next-delay",
    summary: "Print the seconds until the next cycle, and why",
    example: "next-delay",
    async run(call) {
      const next = (await import("../../loop/next.ts")).nextDelay(await call.bot());
      return { text: `${next.seconds} ${next.reason}`, json: next };
    },
  }),
];
