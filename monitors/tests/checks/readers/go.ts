import { join, posix } from "node:path";
import * as z from "zod/mini";
import { parseJson, readText } from "../../../../src/monitor-api.ts";
import type { Check } from "../check.ts";
import type { Case, Reading, RunOutput } from "./reading.ts";

const text = z._default(z.string(), "");
const eventSchema = z.object({
  Action: z.string(),
  Package: text,
  ImportPath: text,
  Test: text,
  Output: text,
  FailedBuild: text,
});
const STATUS: Record<string, Case["status"]> = { pass: "passed", skip: "skipped", fail: "failed" };

/** A test, or with no `test` a package. */
interface Subject {
  path: string;
  test: string;
  said: string;
  status?: Case["status"];
  failedBuild?: string;
}

/** The events of `go test -json`. */
export function readGo(remains: RunOutput, { folder }: Check): Reading {
  const { subjects, output } = gather(remains.output);
  const module = /^module\s+"?([^\s"]+)/m.exec(readText(join(folder, "go.mod")) ?? "")?.[1] ?? "";
  // A test with no verdict was running when its program died.
  const failing = subjects.filter(({ test, status }) => test && (status ?? "failed") === "failed");
  const cases = subjects.flatMap((subject): Case[] => {
    const { path, test, said, status = "failed" } = subject;
    const inside = posix.relative(`/${module}`, `/${path}`);
    const isBelow = (other: Subject) => other.path === path && (!test || other.test.startsWith(`${test}/`));
    if (status === "failed" && failing.some(isBelow)) return [];
    if (test) {
      const message = said.replace(/^\s*(=== [A-Z]+|--- FAIL:) .*\n/gm, "");
      const [, file, line] = /^\s+(?:.*\/)?(\w[^\s/]*_test\.go):(\d+)/m.exec(message) ?? [];
      return [
        {
          name: inside ? `${inside}.${test}` : test,
          status,
          message,
          file: file && join(inside, file),
          line: Number(line),
        },
      ];
    }
    if (subject.status !== "failed") return [];
    const message = subjects.find((other) => other.path === subject.failedBuild && !other.test)?.said ?? said;
    const [, file, line] = /^(\S+\.go):(\d+)/m.exec(message) ?? [];
    return [{ name: path, status: "broken", message, file, line: Number(line) }];
  });
  return { cases, output, partial: /^panic: /m.test(output) || failing.some(({ status }) => !status) };
}

function gather(events: string): { subjects: Subject[]; output: string } {
  const subjects = new Map<string, Subject>();
  const subjectOf = (path: string, test: string) => {
    const subject = subjects.get(`${path} ${test}`) ?? { path, test, said: "" };
    subjects.set(`${path} ${test}`, subject);
    return subject;
  };
  let output = "";
  let building: Subject | undefined;
  for (const line of events.split("\n")) {
    const event = z.safeParse(eventSchema, parseJson(line)).data;
    if (event) {
      const subject = subjectOf(event.Package || event.ImportPath, event.Test);
      subject.said += event.Output;
      subject.status = STATUS[event.Action] ?? subject.status;
      subject.failedBuild ||= event.FailedBuild;
      if (!/^\s*(=== [A-Z]+|--- PASS:) /.test(event.Output)) output += event.Output;
      continue;
    }
    // Before Go 1.24, compile errors come as plain text between the events.
    output += `${line}\n`;
    const [, heading, failed] = /^# (\S+)|^FAIL\s+(\S+) \[(?:build|setup) failed\]/.exec(line) ?? [];
    if (heading) building = subjectOf(heading, "");
    if (failed) subjectOf(failed, "").status = "failed";
    else if (building) building.said += `${line}\n`;
  }
  return { subjects: [...subjects.values()], output };
}
