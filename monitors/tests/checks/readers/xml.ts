import { parseXml, XmlElement } from "@rgrove/parse-xml";
import { printable } from "../../../../src/monitor-api.ts";
import type { Case } from "./reading.ts";

export interface TestCase extends Case {
  message: string;
  /** The names of the suites around it, outermost first. */
  suites: string[];
  classname: string;
}

/** The test cases of JUnit reports. Each runner has its own idea of their names. */
export function testCases(reports: string[]): TestCase[] {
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
