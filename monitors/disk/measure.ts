import { type StatsFs, statfsSync, statSync } from "node:fs";
import { codeOf, messageOf } from "../../src/monitor-api.ts";
import type { Options } from "./options.ts";

/** One thing about one disk that can be wrong. */
export interface Reading {
  id: string;
  /** `marginal` changes nothing either way, so that a disk that hovers at its limit is reported once. */
  level: "bad" | "marginal" | "good";
  /** How it stands, and the words for when it has turned bad, and good. */
  figure?: string;
  alert: string;
  recovery: string;
}

const MIB = 1 << 20;

/** Each file system is read once, under the first of its paths. */
export function measure(paths: readonly string[], options: Options): Reading[] {
  const devices = new Set<number>();
  return paths.flatMap((path): Reading[] => {
    const reach = { id: `reach:${path}`, alert: "", recovery: `The disk of ${path} can be checked again.` };
    try {
      const [{ dev }, stats] = [statSync(path), statfsSync(path)];
      const readings = devices.has(dev) ? [] : readingsOf(path, stats, options);
      devices.add(dev);
      return [{ ...reach, level: "good" }, ...readings];
    } catch (error) {
      const figure = `${path} cannot be checked (${codeOf(error) ?? messageOf(error)})`;
      const alert = `The disk of ${figure}. Mount it, or correct monitors.disk.paths.`;
      return [{ ...reach, level: "bad", figure, alert }];
    }
  });
}

export function readingsOf(path: string, stats: Omit<StatsFs, "type">, options: Options): Reading[] {
  const reading = (what: string, free: number, total: number, least: number, amount: string): Reading[] => {
    // Some file systems, btrfs among them, have no fixed number of inodes.
    if (total === 0) return [];
    const figure = `${amount} (${Math.floor((free / total) * 1000) / 10}%) free`;
    const margin = Math.min(least / 5, Math.max(0, total - least) / 2);
    return [
      {
        id: `${what}:${path}`,
        level: free < least ? "bad" : free < least + margin ? "marginal" : "good",
        figure: `${path} has ${figure}`,
        alert: `The disk of ${path} is low on ${what}: ${figure}. Remove what is not needed, or enlarge it.`,
        recovery: `The disk of ${path} has enough ${what} again: ${figure}.`,
      },
    ];
  };
  // As df counts it: the blocks that are kept for root are neither used nor free.
  const free = stats.bavail * stats.bsize;
  const total = (stats.blocks - stats.bfree) * stats.bsize + free;
  const least = Math.max((total * options.min_free_percent) / 100, options.min_free_mb * MIB);
  const leastInodes = (stats.files * options.min_free_inodes_percent) / 100;
  return [
    ...reading("space", free, total, least, size(free)),
    ...reading("inodes", stats.ffree, stats.files, leastInodes, `${stats.ffree} inodes`),
  ];
}

function size(bytes: number): string {
  return bytes < 1024 * MIB ? `${(bytes / MIB).toFixed(1)} MiB` : `${(bytes / MIB / 1024).toFixed(1)} GiB`;
}
