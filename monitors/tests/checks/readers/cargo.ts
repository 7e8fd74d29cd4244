import { brokenFiles, type Case, type Reading, type RunOutput } from "./reading.ts";

const TARGET = /^ +(?:Running (unittests )?(.+?) \(.*\/([^/]+)-[\da-f]+\)|Doc-tests (\S+))$/;

/** The text of `cargo test`: stable Rust has no report for machines. */
export function readCargo({ output }: RunOutput): Reading {
  const [build = "", ...targets] = output.split(/^(?= +(?:Running .*\)|Doc-tests \S+)$)/m);
  const errors = [...build.matchAll(/^error(?:\[\w+\])?: .*\n +--> (.+?):(\d+):\d+(?:\n.+)*/gm)];
  const broken = brokenFiles(errors.map(([message, file = "", line]) => ({ file, line: Number(line), message })));
  return { cases: [...broken, ...targets.flatMap(casesOf)] };
}

function casesOf(text: string): Case[] {
  const [, unit, source, crate, documented] = TARGET.exec(text.slice(0, text.indexOf("\n"))) ?? [];
  // Every crate of a workspace has a src/lib.rs.
  const target = documented ? `${documented} docs` : unit ? `${crate} ${source}` : (source ?? "");
  const results = [...text.matchAll(/^test (.+?)(?: - should panic)? \.\.\. (ok|FAILED|ignored)/gm)];
  const cases = results.map(([, title = "", result]): Case => {
    const name = `${target} > ${title.replace(/ \(line \d+\)/, "")}`;
    if (result !== "FAILED") return { name, status: result === "ok" ? "passed" : "skipped" };
    const said = text.split(`---- ${title} stdout ----\n`)[1]?.split(/^(?:---- .* ----|failures:)$/m)[0] ?? "";
    const [, file, line] = /panicked at (?:'.*', )?(.+?):(\d+):\d+/.exec(said) ?? [];
    const message = said.replace(/^note: run with `RUST_BACKTRACE.*/m, "");
    return { name, status: "failed", message, file, line: Number(line) };
  });
  const crash = !/^test result: /m.test(text) && /^error: test failed/m.test(text);
  return crash ? [...cases, { name: target, status: "broken", message: text }] : cases;
}
