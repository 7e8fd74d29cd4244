import { join } from "node:path";
import * as z from "zod/mini";
import { Fault, listFolder, removeFile, shortHash } from "../../../src/monitor-api.ts";
import { readRecord, writeRecord } from "./files.ts";
import type { Place } from "./place.ts";

const KEPT = 100;
const schema = z.object({ at: z.number(), root: z.string(), session: z.string(), reason: z.string() });
export type Refusal = z.output<typeof schema>;

/** Keeps a refusal for diagnosis, once however often it recurs, and gives the error to throw. */
export function refusal(place: Place, session: string, reason: string): Fault {
  const { root } = place;
  const file = `refused/${shortHash(root + session + reason)}.json`;
  try {
    writeRecord(place, file, { at: place.now(), root, session, reason });
    for (const { name } of allRefusals(place).slice(0, -KEPT)) removeFile(join(place.stateDir, name));
  } catch {
    // The reason for the refusal matters more than the reason why it could not be kept.
  }
  return new Fault("refused", reason);
}

/** The project's, oldest first. */
export function refusalsOf(place: Place): Refusal[] {
  return allRefusals(place).flatMap(({ record }) => (record.root === place.root ? [record] : []));
}

function allRefusals(place: Place): { name: string; record: Refusal }[] {
  return listFolder(join(place.stateDir, "refused"))
    .filter((file) => file.endsWith(".json"))
    .flatMap((file) => {
      const name = `refused/${file}`;
      const record = readRecord(place, name, schema);
      return record ? [{ name, record }] : [];
    })
    .sort((a, b) => a.record.at - b.record.at);
}
