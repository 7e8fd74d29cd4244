import { command } from "../../command.ts";
import { entriesAt, POINTS, type Point } from "../../scripts/find.ts";
import { Fault } from "../../system/fault.ts";
import { suggestion } from "../../system/suggestion.ts";
import { oneLine } from "../../system/text.ts";
import { columns } from "../style.ts";

export const commands = [
  command({
    name: "scripts list",
    earlierName: "hooks list",
    summary: "List the opsbot.d scripts in the order they run, and what is skipped",
    flags: {
      point: { value: "POINT", help: "only heartbeat, monitor, cycle.begin, cycle.end, wake, escalate or action" },
    },
    example: "scripts list --point heartbeat",
    async run({ flags: { point: only }, ...call }) {
      const repo = await call.repo();
      const all = Object.keys(POINTS) as Point[];
      const points = all.filter((point) => only === undefined || [point, POINTS[point]].some((name) => name === only));
      if (only !== undefined && points.length === 0) {
        throw new Fault(
          "unusable",
          `Unknown point "${oneLine(only)}".${suggestion(only, all)} The points are ${all.join(", ")}.`,
        );
      }
      const listed = points.map((point) => ({ point, entries: entriesAt(repo.root, point) }));
      const lines = listed.flatMap(({ point, entries }) => {
        const rows = entries.map(({ name, source, skipped }) => [
          oneLine(name),
          [skipped && `skipped: ${skipped}`, source && `from ${oneLine(source, 4096)}`].filter(Boolean).join(" · "),
        ]);
        return [`${point} (opsbot.d/${POINTS[point]}/)`, ...columns(rows.length > 0 ? rows : [["none"]], "  ")];
      });
      return { text: lines.join("\n"), json: listed.flatMap(({ entries }) => entries) };
    },
  }),
];
