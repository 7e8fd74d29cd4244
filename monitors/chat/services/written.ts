interface Written {
  text: string;
  files: string[];
  forwarded: string[];
}

/** A message as one text. Forwarded words are somebody else's, so they are marked, and can never be a command. */
export function wholeText({ text, files, forwarded }: Written): string {
  const notes = [
    ...forwarded.map((words) => `Forwarded: ${words}`),
    ...files.map((name) => `Attached, not fetched: ${name}`),
  ];
  return [text, ...notes].join("\n").trim();
}

/** "@bot status" is "status". The bot's id is asked for only when a text begins with a mention. */
export async function withoutOwnMention(text: string, ownId: () => Promise<string>): Promise<string> {
  const [, id, rest] = /^<@!?(\w+)(?:\|[^>]*)?>[:,]?\s*(\S.*)$/s.exec(text) ?? [];
  return rest && id === (await ownId()) ? rest : text;
}
