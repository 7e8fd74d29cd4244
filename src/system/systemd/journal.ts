import { runProgram } from "../process/program.ts";
import { managerEnvironment } from "./systemctl.ts";

/** What a unit's lines are filed under. The journal cannot tell the unit of a process that exits at once. */
export function journalIdentifier(unit: string): string {
  return unit.replace(/\.\w+$/, "");
}

export function journalCommand(unit: string): string {
  return `journalctl --identifier ${journalIdentifier(unit)} --lines 20`;
}

/** What a unit printed last. Empty when the journal cannot be read. */
export function journalTail(unit: string, lines: number, timeout: number): string {
  const args = [`--identifier=${journalIdentifier(unit)}`, `--lines=${lines}`, "--output=cat", "--all", "--quiet"];
  const result = runProgram("journalctl", args, { env: managerEnvironment(), timeout });
  return result.ok ? result.stdout : "";
}
