// Apart from the monitors themselves, so that the watchdog can judge the settings without carrying their code.
export const OPTIONS = {
  files: async () => (await import("./files/options.ts")).schema,
  chat: async () => (await import("./chat/options.ts")).schema,
  http: async () => (await import("./http/options.ts")).schema,
  disk: async () => (await import("./disk/options.ts")).schema,
  deadman: async () => (await import("./deadman/options.ts")).schema,
  metrics: async () => (await import("./metrics/options.ts")).schema,
  tests: async () => (await import("./tests/options.ts")).schema,
  review: async () => (await import("./review/options.ts")).schema,
  fix: async () => (await import("./fix/options.ts")).schema,
};
