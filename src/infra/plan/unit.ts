export type Unit = { name: string; description: string } & (
  | { kind: "job"; args: string[]; limit: number; flag: string; alarm?: { name: string; untold: string } }
  | { kind: "alarm"; script: string[]; args: string[]; variables: Record<string, string>; limit: number }
  | { kind: "probe"; monitor: string; args: string[]; limit: number; tally: string[] }
  | { kind: "path"; flag: string; changes: string[] }
  | { kind: "watcher"; monitor: string; args: string[]; digest: string }
  | { kind: "timer"; period: number }
);
