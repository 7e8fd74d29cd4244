import * as fs from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { makeScratch } from "../../../../../monitors/fix/sandbox/scratch.ts";
import { scratchFolder } from "../../../../support/bot.ts";
import { needsBubblewrap } from "../../../../support/bubblewrap.ts";
import { sandboxCases } from "../../../../support/sandbox-cases.ts";
import { asUser, leftIn, originWith, workspaceOn } from "../../../../support/workspace.ts";

const auth = { username: "bot", password: "token-of-the-forge" };

describe("in bubblewrap", () => {
  needsBubblewrap();
  sandboxCases((files, config) => {
    asUser();
    return workspaceOn(originWith(files), config);
  });

  test("shows the user's programs, but not their files, variables or token", async () => {
    const { home } = asUser({ GITHUB_TOKEN: auth.password });
    for (const folder of ["tools/bin", "tools/lib", "run"]) fs.mkdirSync(join(home, folder), { recursive: true });
    fs.writeFileSync(join(home, "tools/lib/hello"), "#!/bin/sh\necho hello", { mode: 0o755 });
    fs.symlinkSync("../lib/hello", join(home, "tools/bin/hello"));
    fs.writeFileSync(join(home, ".git-credentials"), auth.password);
    vi.stubEnv("PATH", `${home}:${home}/tools/bin:${process.env.PATH}`);
    const origin = originWith({ a: "" });
    const { sandbox, workspace, lines } = await workspaceOn({ url: origin.url, auth });
    const output = async (line) => (await sandbox.exec(line)).output;

    expect(lines).toEqual([]);
    expect(await output(`hello; ls -A ${home} ..`)).toBe(`hello\n..:\nbranch.bundle\nhome\nrepo\n\n${home}:\ntools\n`);
    expect(await output(`test -e ${process.cwd()}/package.json || echo hidden; cat /proc/1/comm`)).toBe(
      "hidden\nbwrap\n",
    );
    expect(await output("env; git config --list")).not.toMatch(/token-of|Authorization/);
    expect(await output(`touch ${home}/tools/bin/x`)).toContain("Read-only");
    expect(await output("touch ~/x /tmp/x x")).toBe("");

    await output(
      "printf '#!/bin/sh\\nexit 1' >.git/hooks/pre-push; chmod +x .git/hooks/*; git config remote.origin.url none",
    );
    expect(await workspace.publish({ branch: "fix", message: "Fix" })).toBe(origin.git("rev-parse", "fix"));
  });
});

test("works with a warning where bubblewrap does not", async () => {
  asUser();
  const bin = scratchFolder();
  fs.writeFileSync(join(bin, "bwrap"), "#!/bin/sh\necho No namespaces >&2; exit 1", { mode: 0o755 });
  vi.stubEnv("PATH", `${bin}:${process.env.PATH}`);
  const { sandbox, lines } = await workspaceOn(originWith({ a: "text" }));
  expect(lines).toEqual([expect.stringMatching(/^Warning: bubblewrap does not work here \(No namespaces\)/)]);
  expect(await sandbox.exec("flock a sleep 600 & cat - a; exit 3", { input: "in " })).toMatchObject({
    exitCode: 3,
    output: "in text",
  });
  expect((await sandbox.exec("flock -w 30 a true")).exitCode).toBe(0);
});

test.for([auth.password, `Bearer ${auth.password}\n`])("refuses to hand the forge's token on as %j", async (value) => {
  asUser();
  const opening = workspaceOn({ url: scratchFolder(), auth }, { env: { NPM_TOKEN: value } });
  await expect(opening).rejects.toThrow("config.env.NPM_TOKEN holds the forge's token");
});

test("says how to get Daytona's SDK", async () => {
  asUser({ DAYTONA_API_KEY: "dummy" });
  const opening = workspaceOn(originWith({ a: "" }), { sandbox: { apiUrl: "http://127.0.0.1:0" } });
  await expect(opening).rejects.toThrow("npm install @daytona/sdk");
});

test("removes the folder of a run that was killed, and not of one that lives", async () => {
  const { tmp } = asUser();
  const [killed, alive] = [await makeScratch(), await makeScratch()];
  fs.writeFileSync(join(killed, "owner"), "an-earlier-boot:1:1:1");
  const latest = await makeScratch();
  expect(new Set(leftIn(tmp).map((name) => join(tmp, name)))).toEqual(new Set([alive, latest]));
});
