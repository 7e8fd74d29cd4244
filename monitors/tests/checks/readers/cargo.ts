import * as z from "zod/mini";
import { parseJson } from "../../../../src/monitor-api.ts";
import type { Check } from "../check.ts";
import { brokenFiles, type Case, type Reading, type RunOutput, within } from "./reading.ts";

const TARGET = /^ +(?:Running (unittests )?(.+?) \(.*\/(([^/]+)-[\da-f]+)\)|Doc-tests (\S+))$/;
const BUILD_MESSAGE = /^\{"reason":.*\n/gm;
const artifactSchema = z.object({ executable: z.string(), target: z.object({ src_path: z.string() }) });

/** The text of `cargo test`: stable Rust has no report for machines. */
export function readCargo(remains: RunOutput, { folder }: Check): Reading {
  const artifacts = (remains.output.match(BUILD_MESSAGE) ?? []).flatMap(
    (line) => z.safeParse(artifactSchema, parseJson(line)).data ?? [],
  );
  const sourceOf = (program: string) => {
    const path = artifacts.find(({ executable }) => executable.endsWith(`/${program}`))?.target.src_path;
    return path && within(folder, path);
  };
  const output = remains.output.replace(BUILD_MESSAGE, "");
  const [build = "", ...targets] = output.split(/^(?= +(?:Running .*\)|Doc-tests \S+)$)/m);
  const errors = [...build.matchAll(/^error(?:\[\w+\])?: .*\n +--> (.+?):(\d+):\d+(?:\n.+)*/gm)];
  const broken = brokenFiles(errors.map(([message, file = "", line]) => ({ file, line: Number(line), message })));
  return { cases: [...broken, ...targets.flatMap((text) => casesOf(text, sourceOf))], output };
}

function casesOf(text: string, sourceOf: (program: string) => string | undefined): Case[] {
  const [, unit, source = "", program = "", crate, documented] = TARGET.exec(text.slice(0, text.indexOf("\n"))) ?? [];
  // Every crate of a workspace has a src/lib.rs, and two may have a tests/api.rs.
  const target = documented ? `${documented} docs` : unit ? `${crate} ${source}` : (sourceOf(program) ?? source);
  const results = [...text.matchAll(/^test (.+?)(?: - should panic)? \.\.\. (ok|FAILED|ignored)/gm)];
  const printed = printedByTitle(text);
  const cases = results.map(([, title = "", result]): Case => {
    const name = `${target} > ${title.replace(/ \(line \d+\)/, "")}`;
    if (result !== "FAILED") return { name, status: result === "ok" ? "passed" : "skipped" };
    const said = printed.get(title) ?? "";
    const [, file, line] = /panicked at (?:'.*', )?(.+?):(\d+):\d+/.exec(said) ?? [];
    const message = said.replace(/^note: run with `RUST_BACKTRACE.*/m, "");
    return { name, status: "failed", message, file, line: Number(line) };
  });
  const crash = !/^test result: /m.test(text) && /^error: test failed/m.test(text);
  return crash ? [...cases, { name: target, status: "broken", message: text }] : cases;
}

/** What each failed test printed. */
function printedByTitle(text: string): Map<string, string> {
  const sections = text.split(/^(?=(?:---- .* ----|failures:)$)/m);
  const matches = sections.map((section) => /^---- (.*) stdout ----\n([\s\S]*)/.exec(section) ?? []);
  return new Map(matches.map(([, title = "", said = ""]) => [title, said]));
}
