type Part = Markup | string | number | false | undefined | readonly Part[];

export interface Markup {
  readonly markup: string;
}

/** Markup in which every value is text, unless it is markup itself. Attributes must be in double quotes. */
export function html(literals: TemplateStringsArray, ...parts: Part[]): Markup {
  return { markup: literals.reduce((sofar, literal, index) => sofar + render(parts[index - 1]) + literal) };
}

function render(part: Part): string {
  if (part === false || part === undefined) return "";
  if (typeof part === "object") return "markup" in part ? part.markup : part.map(render).join("");
  return String(part).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}
