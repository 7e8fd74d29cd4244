import type { Check } from "../check.ts";
import { brokenFiles, type Case, type Reading, type RunOutput, within } from "./reading.ts";

/** The text of `zig build test`, which names only the tests that fail. */
export function readZig({ output }: RunOutput, { folder }: Check): Reading {
  const errors = [...output.matchAll(/^(\S.*\.zig):(\d+):\d+: error: .*(?:\n .*)*/gm)];
  const broken = brokenFiles(
    errors.map(([message, file = "", line]) => ({ file: within(folder, file), line: Number(line), message })),
  );
  const panics = output.match(/^thread \d+ panic: .*(?:\n(?!error: |thread ).+)*/gm) ?? [];
  const failed = output.split(/^(?=error: |Build Summary: )/m).flatMap((said): Case[] => {
    // After a plain failure, zig also says that the last test was "executing". Only a signal is that test's fault.
    const [, judged, crashed] =
      /^error: (?:'(.+?)' (?:failed|leaked|logged|terminated)|while executing test '(.+?)', .*terminated with signal)/.exec(
        said,
      ) ?? [];
    const name = judged ?? crashed;
    const message =
      (crashed && panics.find((panic) => panic.includes(` in ${crashed.replace(/^.*?\.(?=test\.)/, "")} (`))) || said;
    const [, file, line] = /^(\S.*\.zig):(\d+):\d+: 0x\w+ in (?:decl)?test[._]/m.exec(message) ?? [];
    return name ? [{ name, status: "failed", message, file, line: Number(line) }] : [];
  });
  const passed = Number(/^Build Summary: .*?(\d+)\/\d+ tests passed/m.exec(output)?.[1] ?? 0);
  return { cases: [...broken, ...failed], counts: { passed, failed: failed.length } };
}
