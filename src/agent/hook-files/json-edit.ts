// jsonc-parser's own `modify` reformats the lines around an edit. These change no byte of any other value.
import { applyEdits, type JSONPath, type Node, parseTree } from "jsonc-parser";

/** Sets the value at `path`, and makes the objects and lists that lead to it. An index past a list's end appends. */
export function setValue(text: string, path: JSONPath, value: unknown): string {
  const { parent, member } = locate(text, path);
  const key = path.at(-1);
  if (key === undefined) throw new Error("There is no JSON to edit.");
  if (!parent) return setValue(text, path.slice(0, -1), typeof key === "number" ? [value] : { [key]: value });
  const { eol, unit } = layoutOf(text);
  const render = (indent: string) => JSON.stringify(value, null, unit).replaceAll("\n", eol + indent);
  if (member) {
    const old = valueIn(member);
    return splice(text, old.offset, endOf(old), render(indentAt(text, member.offset)));
  }
  const last = parent.children?.at(-1);
  const outer = indentAt(text, parent.offset);
  const indent =
    last && text.slice(parent.offset, last.offset).includes("\n") ? indentAt(text, last.offset) : outer + unit;
  const added = `${eol}${indent}${typeof key === "string" ? `${JSON.stringify(key)}: ` : ""}${render(indent)}`;
  return last
    ? splice(text, endOf(last), endOf(last), `,${added}`)
    : splice(text, parent.offset + 1, endOf(parent) - 1, `${added}${eol}${outer}`);
}

/** Removes the member at `path`. It undoes an append by `setValue` exactly. */
export function removeValue(text: string, path: JSONPath): string {
  const { parent, member } = locate(text, path);
  if (!parent || !member) return text;
  const members = parent.children ?? [];
  const before = members[members.indexOf(member) - 1];
  const after = members[members.indexOf(member) + 1];
  if (before) return splice(text, endOf(before), endOf(member), "");
  if (after) return splice(text, member.offset, after.offset, "");
  return splice(text, parent.offset + 1, endOf(parent) - 1, "");
}

function locate(text: string, path: JSONPath): { parent?: Node; member?: Node } {
  let parent: Node | undefined;
  let member = parseTree(text);
  for (const key of path) {
    parent = member && valueIn(member);
    // Of two equal keys, the last is the one that counts.
    const members = parent?.children ?? [];
    member = typeof key === "number" ? members[key] : members.findLast((each) => each.children?.[0]?.value === key);
  }
  return { parent, member };
}

function layoutOf(text: string): { eol: string; unit: string } {
  return { eol: text.includes("\r\n") ? "\r\n" : "\n", unit: /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  " };
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1, offset))?.[0] ?? "";
}

function splice(text: string, from: number, to: number, content: string): string {
  return applyEdits(text, [{ offset: from, length: to - from, content }]);
}

const valueIn = (member: Node): Node => (member.type === "property" && member.children?.[1]) || member;
const endOf = (node: Node): number => node.offset + node.length;
