/** What a unit's lines are filed under. The journal cannot tell the unit of a process that exits at once. */
export function journalIdentifier(unit: string): string {
  return unit.replace(/\.\w+$/, "");
}

export function journalCommand(unit: string): string {
  return `journalctl --identifier ${journalIdentifier(unit)} --lines 20`;
}
