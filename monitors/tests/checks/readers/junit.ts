import { existsSync } from "node:fs";
import { join } from "node:path";
import { parseXml, XmlElement } from "@rgrove/parse-xml";
import { printable } from "../../../../src/monitor-api.ts";
import type { Check } from "../check.ts";
import { brokenFiles, type Case, lineIn, type Reading, type RunOutput, within } from "./reading.ts";

export function readJunit({ reports }: RunOutput): Reading {
  const cases = testCases(reports);
  return { cases: cases.map((each) => ({ ...each, name: [each.classname, each.name].filter(Boolean).join(" > ") })) };
}

/** Names are pytest's own ids, so one can be pasted on its command line. */
export function readPytest({ reports, output, code }: RunOutput, { folder }: Check): Reading {
  const cases = testCases(reports).map(({ name, classname, file = "", line, status, message }): Case => {
    const place = { message, file, line: lineIn(message, file) ?? (line === undefined ? undefined : line + 1) };
    if (!classname) return { ...place, name: file || name, status: status === "failed" ? "broken" : status };
    const module = file.replace(/\.py$/, "").replaceAll("/", ".");
    const isOwn = `${classname}.`.startsWith(`${module}.`);
    const owners = isOwn
      ? [file, ...classname.slice(module.length).split(".").filter(Boolean)]
      : ownersOfInherited(classname, folder);
    return { ...place, name: [...owners, name].join("::"), status };
  });
  const conftest = /^\w+ while loading conftest '(?:.*\/)?(conftest\.py)'[\s\S]*/m.exec(output);
  if (conftest?.[1]) cases.push({ name: conftest[1], status: "broken", message: conftest[0] });
  return { cases, partial: code === 2 || /^!+ stopping after/m.test(output) };
}

/** The report gives an inherited test the file of its base class, so its own is found from the dotted name. */
function ownersOfInherited(classname: string, folder: string): string[] {
  const parts = classname.split(".");
  const fileTo = (index: number) => `${parts.slice(0, index + 1).join("/")}.py`;
  const last = parts.findLastIndex((_, index) => existsSync(join(folder, fileTo(index))));
  return last < 0 ? [classname] : [fileTo(last), ...parts.slice(last + 1)];
}

/** Bun's report has neither messages nor the files that did not load. Its output has both, under each file's name. */
export function readBun({ reports, output }: RunOutput): Reading {
  const [, ...parts] = output.split(/^(?:::group::)?(\S.*[._](?:test|spec)\.[cm]?[jt]sx?):$/m);
  const sections = new Map(parts.flatMap((file, at) => (at % 2 ? [] : [[file, parts[at + 1] ?? ""] as const])));
  const cases = testCases(reports).map((each): Case => {
    const [file = "", ...suites] = each.suites;
    const title = [...suites, each.name].join(" > ");
    const [before = "", after] = each.status === "failed" ? (sections.get(file)?.split(`\n(fail) ${title}`) ?? []) : [];
    const message = (after !== undefined && before.split(/^\((?:pass|fail|skip|todo)\) .*/m).at(-1)) || each.message;
    return { ...each, name: `${file} > ${title}`, message, line: lineIn(message, file) ?? each.line };
  });
  const errors = [...sections].flatMap(([file, text]) => {
    const message = /^# Unhandled error between tests\n-+\n([\s\S]*?)\n-{20,}$/m.exec(text)?.[1];
    return message ? [{ file, message, line: lineIn(message, file) }] : [];
  });
  return { cases: [...brokenFiles(errors), ...cases] };
}

/** Deno writes no report after a type error, and leaves out a file that throws as it loads. */
export function readDeno({ reports, output }: RunOutput, { folder }: Check): Reading {
  const cases = testCases(reports).map((each): Case => {
    const file = within(folder, each.suites[0] ?? each.classname);
    return { ...each, name: `${file} > ${each.name}`, file, line: lineIn(each.message, file) ?? each.line };
  });
  const thrown = [...output.matchAll(/^(\S.*) \(uncaught error\)\n(error: .*(?:\n.+)*)/gm)];
  const refused = /^(ok|FAILED) \| \d+ passed/m.test(output)
    ? []
    : output.matchAll(/^(?:TS\d+ \[ERROR\]|error):[\s\S]*?at (file:\/\/\S+?):(\d+):\d+/gm);
  const errors = [
    ...thrown.map(([, path = "", message = ""]) => {
      const file = within(folder, path);
      return { file, message, line: lineIn(message, file) };
    }),
    ...[...refused].map(([message, url = "", line]) => ({ file: within(folder, url), message, line: Number(line) })),
  ];
  return { cases: [...brokenFiles(errors), ...cases] };
}

interface TestCase extends Case {
  message: string;
  /** The names of the suites around it, outermost first. */
  suites: string[];
  classname: string;
}

/** The test cases of JUnit reports. Each runner has its own idea of their names. */
function testCases(reports: string[]): TestCase[] {
  // Runners pass on the control characters of a test's output, which XML forbids even as references.
  const legal = (text: string) =>
    printable(text).replace(/&#(x0*1?[\da-f]|0*([12]?\d|3[01]));/gi, (reference) =>
      /^&#(x0*a|0*10);$/i.test(reference) ? reference : " ",
    );
  return reports.flatMap((text) => parseXml(legal(text)).children.flatMap((node) => casesIn(node, [])));
}

function casesIn(node: unknown, suites: string[]): TestCase[] {
  if (!(node instanceof XmlElement)) return [];
  const { name = "", classname = "", file, line } = node.attributes;
  if (node.name !== "testcase") {
    return node.children.flatMap((child) => casesIn(child, node.name === "testsuite" ? [...suites, name] : suites));
  }
  const marks = node.children.filter((child) => child instanceof XmlElement);
  const fault = marks.find((mark) => mark.name === "failure" || mark.name === "error");
  const status = fault ? "failed" : marks.some((mark) => mark.name === "skipped") ? "skipped" : "passed";
  const message = fault?.text.trim() || fault?.attributes.message || fault?.attributes.type || "";
  return [{ name, suites, classname, status, message, file, line: line ? Number(line) : undefined }];
}
