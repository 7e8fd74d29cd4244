const OUTPUT_FOLDERS = new Set(
  [
    ".git .hg .svn .cache",
    "node_modules bower_components vendor .venv venv site-packages .tox .nox .yarn .pnpm-store",
    "dist build out target .build .swiftpm .next .nuxt .svelte-kit .turbo .vite zig-out zig-cache .zig-cache",
    "coverage htmlcov .nyc_output test-results __pycache__ .pytest_cache .mypy_cache .ruff_cache .hypothesis",
  ].flatMap((names) => names.split(" ")),
);

/** Whether a folder of this name holds dependencies, builds or a runner's output, and so no sources. */
export function isOutputFolder(name: string): boolean {
  return OUTPUT_FOLDERS.has(name) || name.endsWith(".egg-info");
}
