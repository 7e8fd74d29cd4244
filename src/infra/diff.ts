/** The lines that differ between two unit files, as `- old` and `+ new`. Undefined stands for no file. */
export function diffLines(before: string | undefined, after: string | undefined): string[] {
  const [old, fresh] = [lines(before), lines(after)];
  // shared[i][j] is the length of the longest sequence common to old[i..] and fresh[j..].
  const shared = old.map(() => new Uint32Array(fresh.length));
  const at = (i: number, j: number) => shared[i]?.[j] ?? 0;
  for (const [i, row] of [...shared.entries()].reverse()) {
    for (let j = fresh.length - 1; j >= 0; j--) {
      row[j] = old[i] === fresh[j] ? at(i + 1, j + 1) + 1 : Math.max(at(i + 1, j), at(i, j + 1));
    }
  }

  const diff: string[] = [];
  for (let i = 0, j = 0; i < old.length || j < fresh.length; ) {
    if (old[i] === fresh[j]) [i, j] = [i + 1, j + 1];
    else if (i < old.length && at(i + 1, j) >= at(i, j + 1)) diff.push(`- ${old[i++]}`.trimEnd());
    else diff.push(`+ ${fresh[j++]}`.trimEnd());
  }
  return diff;
}

function lines(text: string | undefined): string[] {
  return text ? text.replace(/\n$/, "").split("\n") : [];
}
