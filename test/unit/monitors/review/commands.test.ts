import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cleanEnvironment, launcher, run, scratchFolder } from "../../../support/bot.ts";
import { makeSession, serveReviewer } from "../../../support/reviewed-session.ts";

test("outside git, a review is run, answered and acknowledged with the commands that it prints", async () => {
  const home = scratchFolder();
  const root = join(home, "it's notes");
  mkdirSync(root);
  const reviewer = await serveReviewer();
  const env = { ...cleanEnvironment(home), ...reviewer.env };
  const cli = (...args) => run(launcher, ["review", ...args], { cwd: root, env });
  const shell = (line) => run("sh", ["-c", line], { cwd: home, env });
  const { transcript } = makeSession(home, root, "one").source;
  const review = (...flags) => cli("run", "--session-id", "one", "--transcript", transcript, ...flags);

  const made = await review("--force");
  expect(made).toMatchObject({ code: 0, stderr: "" });
  const [answer, ack] = made.stdout.split("\n").filter((line) => line.includes(launcher));
  expect(await shell(ack)).toMatchObject({ code: 1, stderr: expect.stringMatching(/Answer \S+ first/) });
  expect((await cli("answer", "R1-1", "maybe")).stderr).toContain("Give fixed, deferred or rejected");
  expect((await shell(answer.replace("fixed|deferred|", ""))).stdout).toContain(ack.trim());
  expect(await shell(ack)).toMatchObject({ code: 0, stdout: "review 1 acknowledged\n" });
  expect((await cli("show")).stdout).toContain("Answered rejected: TEXT");
  expect((await cli("list")).stdout).toMatch(/^one · review 1 · .* · 1 finding · acknowledged\n$/);

  expect(await review()).toMatchObject({ code: 0, stdout: expect.stringMatching(/^no review due · .*\n$/) });
  reviewer.down = true;
  expect(await review("--force")).toMatchObject({ code: 1, stdout: "", stderr: expect.stringContaining("401") });
  expect((await cli("status")).stdout).toContain("one · failed · 1 review · 100 tokens in, 10 out");
});
