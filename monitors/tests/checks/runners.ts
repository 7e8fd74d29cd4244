import type { Command } from "./check.ts";
import { type Folder, isInstalled } from "./folder.ts";
import { scriptCommand } from "./test-script.ts";

export interface Runner extends Omit<Command, "argv"> {
  language: string;
  fits: (folder: Folder) => boolean;
  /** Run at a workspace's root, it finds the tests of the members that use it too. */
  walks?: boolean;
  argv: string[] | ((folder: Folder) => string[]);
}

const words = (line: string) => line.split(" ");

// Node's own reporters leave out the file or the line. This one passes its events on as they are.
const NODE_REPORTER = `data:text/javascript,${encodeURIComponent(`export default async function* (events) {
  for await (const { type, data } of events) {
    const { message, cause, failureType } = data?.details?.error ?? {};
    const error = { message: String(cause?.stack ?? cause ?? message ?? ""), failureType };
    yield JSON.stringify({ ...data, type, error, suite: data?.details?.type === "suite", details: undefined }) + "\\n";
  }
}`)}`;
const NODE_FLAGS = `--test-reporter=spec --test-reporter-destination=stdout --test-reporter="$1" --test-reporter-destination="$2"`;
const PLAIN_NODE_TEST = /^(?!.*--(?:test-reporter|watch))(?:\w+=\S* )*node (?:[^&|;]* )?--test(?: [^&|;]*)?$/;
const withReporters = (script: string) => script.replace(/--test(?= |$)/, (flag) => `${flag} ${NODE_FLAGS}`);
const nodeTest = (script: string) => ["sh", "-c", withReporters(script), "sh", NODE_REPORTER, "{report}"];

const PYTHON_TEST = /^test_.*\.py$|_test\.py$/;
const isPython = ({ has }: Folder) =>
  has(/^(pytest\.(ini|toml)|conftest\.py|pyproject\.toml|setup\.py|tox\.ini)$/) ||
  [undefined, "tests", "test"].some((inside) => has(PYTHON_TEST, inside));
const PYTEST = words(
  "pytest -q --maxfail=0 --continue-on-collection-errors --junitxml={report} -o junit_family=xunit1 -o cache_dir={cache}",
);
const pytest = {
  language: "python",
  format: "pytest",
  env: { PYTHONDONTWRITEBYTECODE: "1" },
  unable: /^no tests ran in .*|^pyenv: pytest: command not found/m,
} as const;

/** A folder gets the first runner that fits, of each language. */
export const RUNNERS: Runner[] = [
  {
    language: "js",
    fits: ({ uses, has }) => uses("vitest") || has(/^vitest\.config\./),
    argv: words(
      "vitest run --bail=0 --passWithNoTests --no-cache --coverage.enabled=false --reporter=default --reporter=json --outputFile.json={report}",
    ),
    format: "jest",
    walks: true,
  },
  {
    language: "js",
    fits: ({ uses, has }) => uses("jest") || has(/^jest\.config\./),
    argv: words(
      "jest --ci --bail=0 --passWithNoTests --coverage=false --testLocationInResults --json --outputFile={report}",
    ),
    format: "jest",
    walks: true,
  },
  {
    language: "js",
    fits: ({ uses, has }) => uses("bun") || has(/^(bun\.lockb?|bunfig\.toml)$/),
    argv: words("bun test --reporter=junit --reporter-outfile={report}"),
    format: "bun",
    walks: true,
    unable: /^(error: 0 test files matching.*|No tests found!)/m,
  },
  {
    language: "js",
    fits: ({ testScript }) => PLAIN_NODE_TEST.test(testScript),
    argv: ({ testScript }) => nodeTest(testScript),
    format: "node",
  },
  {
    language: "js",
    fits: ({ testScript }) => testScript !== "" && !testScript.includes("no test specified"),
    argv: ({ testScript, isWholeScript }) => scriptCommand(testScript, isWholeScript),
    format: "text",
  },
  {
    language: "js",
    fits: ({ has }) => !has(/^deno\.jsonc?$/) && (has(/[._-]test\.[cm]?js$/) || has(/\.[cm]?js$/, "test")),
    argv: nodeTest("node --test"),
    format: "node",
  },
  {
    language: "deno",
    fits: ({ has }) => has(/^deno\.jsonc?$/),
    argv: words("deno test --allow-all --junit-path={report}"),
    format: "deno",
    unable: /^error: No test modules found/m,
  },
  {
    ...pytest,
    fits: ({ has, path }) => has(/^uv\.lock$/) && isInstalled("uv", path),
    argv: [...words("uv run --frozen"), ...PYTEST],
    // These are uv's own words, from before it has started pytest.
    unable: new RegExp(`^(error:| +×) .*(\\n +\\S.*)*|${pytest.unable.source}`, "m"),
  },
  { ...pytest, fits: isPython, argv: PYTEST },
  {
    language: "go",
    fits: ({ has }) => has(/^go\.mod$/),
    argv: words("go test -json -failfast=false ./..."),
    format: "go",
    unable: /^no packages to test/m,
  },
  {
    language: "rust",
    fits: ({ has }) => has(/^Cargo\.toml$/),
    argv: words(
      "cargo test --workspace --no-fail-fast --color=never --message-format=json-render-diagnostics --target-dir={cache}",
    ),
    format: "cargo",
    unable: /^error: rustup could not choose a version.*/m,
  },
  {
    language: "swift",
    fits: ({ has }) => has(/^Package\.swift$/),
    argv: words("swift test --parallel --scratch-path {cache} --xunit-output {report}"),
    format: "junit",
  },
  {
    language: "zig",
    fits: ({ has }) => has(/^build\.zig$/),
    argv: words("zig build test --summary all --color off --cache-dir {cache}"),
    format: "zig",
    unable: /^(error: )?no step named 'test'/m,
  },
];

/** Each runs at the root, beside the runners, if its program is installed. */
export const CHECKERS: Record<string, Command> = {
  zanity: { argv: words("zanity check . --no-color"), format: "lint" },
};
