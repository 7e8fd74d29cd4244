import * as z from "zod/mini";
import { type Bot, escalate, shortHash, stateFile, type Variables } from "../../src/monitor-api.ts";
import { type Message, ReadFailure, type Source } from "./source.ts";

export interface Channel {
  name: string;
  source: Source;
  variables: Variables;
}

const stored = z.nullable(z.object({ origin: z.string(), cursor: z.unknown() }));

/**
 * One reading of a channel. The cursor moves past a batch only when the caller asks for the next one. A channel that
 * has no cursor yet is read from `start`.
 */
export async function* readChannel(
  bot: Bot,
  { name, source, variables }: Channel,
  start: number,
  signal: AbortSignal,
): AsyncIterable<Message[]> {
  const missing = source.secrets.find((secret) => !variables[secret]);
  if (missing) throw new ReadFailure("refused", `${missing} is not set`);

  const file = stateFile(`chat-${name}-cursor.json`, stored, null, { memoryFallback: true });
  const origin = shortHash(source.origin(variables));
  const before = file.read(bot);
  const kept = before?.origin === origin ? source.cursor.safeParse(before.cursor).data : undefined;
  const cursor = kept ?? source.startAt(start);
  // At once, so that nothing is lost if the service cannot be reached for a while.
  file.write(bot, { origin, cursor });
  for await (const batch of source.read(cursor, variables, signal)) {
    yield batch.messages;
    if (batch.warning) await escalate(bot, batch.warning);
    file.write(bot, { origin, cursor: batch.cursor });
  }
}
