import { runProgram } from "../system/process/program.ts";
import { managerEnvironment, showUnits } from "../system/systemd/systemctl.ts";

const SIDE_BY_SIDE = [
  'show() { systemctl --user --no-pager show --property="$1" -- $2; }',
  "set -f",
  'show "$1" "$2" &',
  'rest=$(show "$1" "$3") && wait $! && printf "\\n%s\\n" "$rest"',
].join("\n");

/**
 * `showUnits` in two calls at once. systemctl fetches every property of one unit after another, and it and the manager
 * each sit idle while the other works.
 */
export const showInHalves: typeof showUnits = <Key extends string>(units: readonly string[], keys: readonly Key[]) => {
  if (units.length < 2) return showUnits(units, keys);
  const halves = [units.slice(0, units.length / 2), units.slice(units.length / 2)].map((half) => half.join(" "));
  const args = ["-c", SIDE_BY_SIDE, "show", `Id,${keys.join(",")}`, ...halves];
  const { ok, stdout } = runProgram("/bin/sh", args, { env: managerEnvironment() });
  // The plain call knows how to explain a failure.
  if (!ok) return showUnits(units, keys);
  const blocks = stdout.split("\n\n");
  return new Map(
    units.map((unit, index) => {
      const pairs = [...(blocks[index] ?? "").matchAll(/^(\w+)=(.*)$/gm)].map(([, key, value]) => [key, value]);
      return [unit, Object.fromEntries(pairs) as Partial<Record<Key, string>>];
    }),
  );
};
