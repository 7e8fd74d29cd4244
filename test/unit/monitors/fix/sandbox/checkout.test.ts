import { expect, test } from "vitest";
import { asUser, leftIn, originWith, workspaceOn } from "../../../../support/workspace.ts";

test("publishes what changed since the setup, committed or not, and leaves nothing behind", async () => {
  const { tmp } = asUser();
  const origin = originWith({ "a.txt": "a\n", "old.txt": "old\n", lock: "1\n", ".gitignore": "*.log\n" });
  const { sandbox, workspace } = await workspaceOn(origin);
  await sandbox.exec("echo 2 >lock; touch left-by-setup");
  await workspace.settle();
  expect(await workspace.changes()).toEqual([]);
  await expect(workspace.publish({ branch: "fix", message: "Fix" })).rejects.toThrow("nothing has changed");

  await sandbox.writeFile('new/it\'s "é".txt', "new\r\n");
  const edit = String.raw`echo b >a.txt; git commit -qam Mine; rm old.txt; printf '\0\377' >run; chmod +x run; touch x.log`;
  expect(await sandbox.exec(edit)).toMatchObject({ exitCode: 0 });
  expect(await workspace.changes()).toEqual([
    { path: "a.txt", kind: "modified" },
    { path: 'new/it\'s "é".txt', kind: "added" },
    { path: "old.txt", kind: "deleted" },
    { path: "run", kind: "added" },
  ]);
  expect(await workspace.publish({ branch: "fix", message: "Fix" })).toBe(origin.git("rev-parse", "fix"));
  expect(origin.git("diff", "-z", "--numstat", "main", "fix").split("\0")).toEqual([
    "1\t1\ta.txt",
    '1\t0\tnew/it\'s "é".txt',
    "0\t1\told.txt",
    "-\t-\trun",
    "",
  ]);
  expect(origin.git("ls-tree", "fix", "run")).toMatch(/^100755/);

  await sandbox.exec("rm run");
  await workspace.publish({ branch: "fix", message: "Again" });
  expect(origin.git("log", "--format=%s", "fix")).toBe("Again\nFix\nStart");
  await workspace.destroy();
  expect(leftIn(tmp)).toEqual([]);
});

test("does not push over a branch that has moved", async () => {
  asUser();
  const origin = originWith({ "a.txt": "a\n" });
  origin.git("branch", "fix");
  const { sandbox, workspace } = await workspaceOn(origin, {}, "fix");
  origin.git("-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "--allow-empty", "-qm", "Theirs");
  origin.git("branch", "-f", "fix");
  await sandbox.writeFile("a.txt", "b\n");
  await expect(workspace.publish({ branch: "fix", message: "Fix" })).rejects.toThrow(/^Cannot push to fix: .*rejected/);
  expect(origin.git("log", "-1", "--format=%s", "fix")).toBe("Theirs");
});

test("names a branch that is missing, and leaves nothing behind", async () => {
  const { tmp } = asUser();
  await expect(workspaceOn(originWith({ a: "" }), {}, "trunk")).rejects.toThrow(
    /^Cannot clone the branch trunk: .*find/,
  );
  expect(leftIn(tmp)).toEqual([]);
});
