import { createHash, randomBytes } from "node:crypto";
import { rootCertificates } from "node:tls";
import * as z from "zod/mini";
import {
  type Bot,
  count,
  emit,
  Fault,
  messageOf,
  pathFrom,
  readSecrets,
  readText,
  redact,
  secretsPath,
  stamp,
  stateFile,
} from "../../src/monitor-api.ts";
import { addressOf, labelOf } from "./address.ts";
import { judge, standingSchema } from "./judge.ts";
import type { Options, Target } from "./options.ts";
import { request } from "./request.ts";

const file = stateFile(
  "monitors/http.json",
  z.object({
    targets: z.record(z.string(), standingSchema),
    // Items are stored with the change that they report, so after a crash the very same keys are emitted again.
    unsent: z.array(z.looseObject({ key: z.string() })),
  }),
  { targets: {}, unsent: [] },
);

/** Asks every URL once, side by side, and emits what has changed. */
export async function probeUrls(bot: Bot, options: Options): Promise<string> {
  if (options.urls.length === 0) {
    throw new Fault("refused", "monitors.http.urls is empty. Name a URL in opsbot.json, and commit.");
  }
  const given = options.urls.map((each): Target => (typeof each === "string" ? { url: each } : each));
  const targets = [...new Map(given.map((target) => [idOf(target), target]))];
  const ca = authorities(bot, options.ca_file);
  const secrets = readSecrets(bot.settings.name);
  const before = file.read(bot);
  const faults: string[] = [];

  const results = await Promise.all(
    targets.map(async ([id, target]) => {
      const name = target.name ?? labelOf(target.url);
      const standing = before.targets[id] ?? {};
      try {
        const url = addressOf(target.url, secrets.values, secretsPath(bot.settings.name));
        const answer = await request(url, target, options.request_seconds, ca);
        return { id, name, failure: answer.failure, ...judge(standing, answer, options, bot.now()) };
      } catch (error) {
        // One URL that cannot be asked must not hide the others.
        faults.push(`Cannot check ${name}: ${messageOf(error)}`);
        return { id, name, failure: undefined, standing, changes: [] };
      }
    }),
  );

  const items = results.flatMap(({ name, changes }) =>
    changes.map(({ event, text }) => ({
      key: `http:${event}:${randomBytes(6).toString("hex")}`,
      at: stamp(bot.now()),
      event,
      text: redact(`${name} ${text}`, secrets),
    })),
  );
  const standings = Object.fromEntries(results.map(({ id, standing }) => [id, standing]));
  const unsent = [...before.unsent, ...items];
  file.write(bot, { targets: standings, unsent });
  await emit(bot, unsent, { source: "http" });
  file.write(bot, { targets: standings, unsent: [] });

  if (faults.length > 0) throw new Fault("refused", redact(faults.join(" "), secrets));
  const failing = results.flatMap(({ name, failure }) => (failure ? `${name}: ${failure}` : []));
  return redact(
    [`${results.length - failing.length} of ${count(results.length, "URL")} up`, ...failing].join(" · "),
    secrets,
  );
}

function idOf({ url, status, text }: Target): string {
  return createHash("sha256")
    .update(JSON.stringify([url, status, text]))
    .digest("hex")
    .slice(0, 16);
}

function authorities(bot: Bot, path?: string): string[] | undefined {
  if (!path) return undefined;
  const pem = readText(pathFrom(bot.root, path));
  if (pem?.includes("BEGIN CERTIFICATE")) return [...rootCertificates, pem];
  throw new Fault("refused", `monitors.http.ca_file: ${path} is missing or holds no PEM certificate. Correct it.`);
}
