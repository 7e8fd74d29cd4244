import { type Command, command } from "../../command.ts";
import { changeItems, type ItemChange, listItems } from "../../operator/items.ts";
import { botCheckout } from "../../state/bot/home.ts";
import { count, oneLine, printable } from "../../system/text.ts";
import { columns } from "../style.ts";

export const commands = [
  command({
    name: "items list",
    summary: "List open and parked items",
    example: "items list",
    async run(call) {
      const items = listItems(botCheckout(await call.repo()));
      const rows = items.map(({ state, key, attempts, item }) => [
        state,
        printable(key),
        count(attempts, "attempt"),
        typeof item.text === "string" ? oneLine(item.text, 60) : "",
      ]);
      return { text: columns(rows).join("\n") || "no open or parked items", json: items };
    },
  }),
  changeCommand("done", "done", "Close items now, so that a failed turn does not bring them back"),
  changeCommand("retry", "open for the next cycle", "Have the next cycle show items again, parked ones too"),
  changeCommand("drop", "dropped", "Discard items without acting on them"),
];

function changeCommand(verb: ItemChange, result: string, summary: string): Command {
  return command({
    name: `items ${verb}`,
    summary,
    args: ["KEY..."],
    example: `items ${verb} chat:general:1042`,
    exits: "0 done · 1 no such item",
    async run({ args: keys, ...call }) {
      const warnings = await changeItems(botCheckout(await call.repo()), verb, keys);
      return { text: `${count(keys.length, "item")} ${result}`, json: { action: verb, keys }, warnings };
    },
  });
}
