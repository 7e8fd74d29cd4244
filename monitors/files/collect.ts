import { randomBytes } from "node:crypto";
import * as z from "zod/mini";
import { type Bot, count, emit, readSecrets, redact, stamp, stateFile, wake } from "../../src/monitor-api.ts";
import { type Held, release } from "./follow.ts";
import { look, watchedSchema } from "./look.ts";
import type { Source } from "./source.ts";

const file = stateFile(
  "monitors/files.json",
  z.object({
    paths: z.record(z.string(), watchedSchema),
    // Items are stored with the positions that they moved. After a crash the very same keys are emitted again,
    // whatever has become of the files.
    unsent: z.array(z.looseObject({ key: z.string() })),
  }),
  { paths: {}, unsent: [] },
);

const MAX_LINE = 8000;
const WITHOUT_WAKE = { source: "files", wake: false };

export async function openCollector(bot: Bot) {
  let state = file.read(bot);
  let unannounced = state.unsent.length;
  const open = new Map<string, Held>();
  await emit(bot, state.unsent, WITHOUT_WAKE);

  return {
    /** Puts the next news of the `wanted` paths in the inbox. With `more`, there may be further news already. */
    async collect(bot: Bot, wanted: readonly string[]) {
      for (const [path, held] of open) {
        if (!wanted.includes(path)) for (const source of held.values()) release(held, source);
      }
      const looks = wanted.map((path) => {
        const held: Held = open.get(path) ?? new Map<string, Source>();
        open.set(path, held);
        return { path, ...look(path, state.paths[path] ?? {}, held, bot.now()) };
      });
      const news = looks.flatMap(({ path, news }) => news.map((each) => ({ path, ...each })));
      const items = news.length > 0 ? itemsOf(bot, news) : [];
      const paths = Object.fromEntries(looks.map(({ path, watched }) => [path, watched]));
      state = { paths, unsent: items.length > 0 ? items : state.unsent };
      file.write(bot, state);
      await emit(bot, items, WITHOUT_WAKE);
      unannounced += items.length;
      return { more: looks.some(({ more }) => more) };
    },
    /** Wakes the agent if anything was collected since the last time. */
    async announce(bot: Bot) {
      if (unannounced === 0) return;
      await wake(bot, { reason: count(unannounced, "item"), script: "files" });
      unannounced = 0;
      state = { ...state, unsent: [] };
      file.write(bot, state);
    },
  };
}

function itemsOf(bot: Bot, news: readonly { path: string; event: string; text: string }[]): { key: string }[] {
  const [batch, at, secrets] = [randomBytes(6).toString("hex"), stamp(bot.now()), readSecrets(bot.settings.name)];
  return news.map(({ path, event, text }, index) => ({
    key: `files:${batch}:${index + 1}`,
    at,
    path,
    event,
    text: cut(redact(text, secrets)),
  }));
}

function cut(text: string): string {
  return text.length <= MAX_LINE ? text : `${text.slice(0, MAX_LINE).replace(/\p{Cs}$/u, "")}… [line cut]`;
}
