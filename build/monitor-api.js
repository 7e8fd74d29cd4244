import { join, relative } from "node:path";

/**
 * An esbuild plugin that gives each importer its own copy of `monitor-api.ts`. With `"sideEffects": false` in
 * package.json, an import of that file then runs only the modules that define the imported names. One shared copy
 * would run all that any monitor uses, which a hook has no time for.
 */
export const monitorApi = {
  name: "monitor-api",
  setup: (bundler) =>
    bundler.onResolve({ filter: /\/monitor-api\.ts$/ }, ({ path, resolveDir, importer }) => ({
      path: join(resolveDir, path),
      suffix: `?${relative(bundler.initialOptions.absWorkingDir, importer)}`,
    })),
};
