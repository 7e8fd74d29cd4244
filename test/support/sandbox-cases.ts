import * as fs from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder } from "./bot.ts";
import { until } from "./until.ts";

/** What every kind of sandbox must do. `open(files, config)` gives one on a repository with those files. */
export function sandboxCases(open) {
  test("runs shell or words, with input and variables", async () => {
    const { sandbox } = await open({ a: "" }, { env: { ONE: "it's $1" } });
    const line = 'cat; echo "$ONE $TWO"; echo oops >&2; exit 124';
    expect(await sandbox.exec(line, { input: "é\n", env: { TWO: "a\nb" } })).toEqual({
      exitCode: 124,
      stdout: "é\nit's $1 a\nb\n",
      output: "é\nit's $1 a\nb\noops\n",
    });
    expect((await sandbox.exec(["printf", "%s|", "$HOME; '", ""])).stdout).toBe("$HOME; '||");
    expect((await sandbox.exec(["no-such-program"])).exitCode).toBe(127);
  });

  test("ends what a command leaves running, at its exit or its time limit", async () => {
    const { sandbox } = await open({ a: "" });
    const holding = "exec 9>lock; flock 9; sleep 600 &";
    const isFree = async () => (await sandbox.exec("flock -n lock true")).exitCode === 0;
    expect((await sandbox.exec(holding)).exitCode).toBe(0);
    await until("the lock is free", isFree);
    await expect(sandbox.exec(`${holding} wait`, { timeoutSec: 0.3 })).rejects.toThrow("did not finish within");
    await until("the lock is free", isFree);
  });

  test("reads and writes only inside the clone, and reads what is shared", async () => {
    const { sandbox } = await open({ "-a b.txt": "\uFEFFone\r\n" });
    expect(await sandbox.readFile("-a b.txt")).toBe("one\r\n");
    await expect(sandbox.readFile("none")).rejects.toThrow(/^Cannot read none: .*No such file/);
    await sandbox.exec("ln -s .. up");
    await expect(sandbox.readFile("../x")).rejects.toThrow("outside the repository");
    await expect(sandbox.writeFile("up/x", "")).rejects.toThrow("outside the repository");

    const folder = join(scratchFolder(), "my tools");
    fs.mkdirSync(folder);
    fs.writeFileSync(join(folder, "hello"), "#!/bin/sh\necho hello", { mode: 0o755 });
    expect((await sandbox.exec([`${await sandbox.share(folder)}/hello`])).output).toBe("hello\n");
    await expect(sandbox.share(join(folder, "none"))).rejects.toThrow("does not exist");
  });

  test("finds files and lines", async () => {
    const files = {
      "src/a.ts": "x\r\nTODO(12)\r\n",
      "src/[id]/b:é.js": "todo(3)",
      "src/bin": "\0TODO(1)",
      "gone.ts": "",
    };
    const { sandbox } = await open({ ...files, ".gitignore": "out\n" });
    await sandbox.exec("rm gone.ts; mkdir out; echo 'TODO(4)' | tee new.ts >out/c.ts");
    expect(await sandbox.glob("**/*.{ts,js}")).toEqual(["new.ts", "src/[id]/b:é.js", "src/a.ts"]);
    expect(await sandbox.grep(/(?<=todo\()\d+\)$/gi, ["."])).toEqual([
      { file: "new.ts", line: 1, content: "TODO(4)" },
      { file: "src/[id]/b:é.js", line: 1, content: "todo(3)" },
      { file: "src/a.ts", line: 2, content: "TODO(12)" },
    ]);
    expect(await sandbox.grep("\\d", ["./src/[id]/"])).toHaveLength(1);
    await expect(sandbox.grep("x", ["src", "lib"])).rejects.toThrow("lib does not exist");
    await expect(sandbox.grep("x", ["out"])).rejects.toThrow("git ignores out");
    await sandbox.exec("echo a.ts >>.gitignore");
    expect(await sandbox.grep("TODO", ["src"])).toMatchObject([{ file: "src/a.ts" }]);
  });
}
