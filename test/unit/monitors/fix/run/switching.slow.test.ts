import { expect, test } from "vitest";
import { sensors } from "../../../../../monitors/fix/sensors/index.ts";
import { makeProject } from "../../../../support/fix.ts";

const CODE = "// eslint-disable-next-line\nalert(0);\nalert(1,\n  2);\n";
const alerts = sensors.astGrep({ pattern: "alert($$$)", language: "js" });
/** As a linter does, it passes over a line below an ignore comment. */
const sensor = async (repo) => {
  const lines = (await repo.readFile("a.js")).split("\n");
  return (await alerts(repo)).filter(({ location }) => !lines[location.line - 2].includes("// eslint-disable"));
};

test.for([
  ["a comment", "sed -i '3i // eslint-disable-next-line' a.js", "a.js"],
  ["a comment beside other edits", "sed -i '3i // eslint-disable-next-line' a.js; echo 'f();' >>a.js", "a.js"],
  ["an ignore file", "echo a.js >.ignore", ".ignore"],
])("%s that silences the sensor is no fix", async ([, script, file]) => {
  const { loop, agent, forge } = makeProject({ "a.js": CODE });
  agent.script = (_, turn) => (turn === 1 ? script : "true");
  expect(await loop({ sensor, config: { maxFixAttempts: 2 } }).run()).toMatchObject({
    status: "fix-failed",
    summary: expect.stringContaining(`the ignore in ${file} is no fix`),
  });
  expect([agent.told.length, forge.prs]).toEqual([2, []]);
  agent.script = () => script;
  expect((await loop({ sensor, config: { allowIgnores: true } }).run()).status).toBe("pr-opened");
});

test("a loop that hunts ignores is not satisfied by a reworded one", async () => {
  const { loop, agent } = makeProject({ "a.js": CODE });
  const hunting = {
    sensor: sensors.grep({ pattern: "eslint-disable", message: "No ignores" }),
    config: { maxFixAttempts: 1 },
  };
  agent.script = () => "sed -i '1s/$/ legacy/' a.js";
  expect((await loop(hunting).run()).status).toBe("fix-failed");
  agent.script = () => "sed -i 1d a.js";
  expect((await loop(hunting).run()).status).toBe("pr-opened");
});

test("a real fix may come with an ignore for something else, which is pushed as it was written", async () => {
  const { loop, agent, fileIn, git, forge } = makeProject({ "a.js": CODE });
  agent.script = () => "sed -i '3s|alert|/* eslint-disable */ show|' a.js; chmod +x a.js; echo out >.gitignore";
  expect((await loop({ sensor }).run()).status).toBe("pr-opened");
  expect([fileIn(1, "a.js"), fileIn(1, ".gitignore")]).toEqual([
    CODE.replace("alert(1", "/* eslint-disable */ show(1").trim(),
    "out",
  ]);
  expect(git("ls-tree", forge.prs[0].branch, "a.js")).toMatch(/^100755/);
});

test.for([
  [sensor, 'a.js matches pattern "alert($$$)": alert(1,'],
  [sensors.grep({ pattern: "alert(1" }), 'a.js matches "alert(1": alert(1,'],
  [sensors.grep({ pattern: "alert", message: "No alerts" }), "a.js No alerts"],
  [() => [{ message: "No licence" }], " No licence"],
] as const)("the original's claim %$ is honoured while its pull request is open", async ([own, key]) => {
  const { loop, forge } = makeProject({ "a.js": CODE });
  const body = `Its text.\n\n<!-- control-loop:claimed-signals ${JSON.stringify(["b.js other", key])} -->`;
  await forge.openPullRequest({
    branch: "control-loop/no-bad-lines-mdx3k2",
    title: "Old",
    body,
    label: "no-bad-lines",
  });
  const picked = async () => (await loop({ sensor: own }).run({ dryRun: true })).signals;
  expect(await picked()).toBeUndefined();
  forge.prs[0].state = "closed";
  expect(await picked()).toHaveLength(1);
});

test("a failure's handler gets what serves as a result and as text", async () => {
  const { loop, agent } = makeProject();
  agent.script = () => "true";
  const sent = [];
  const handlers = [
    (reason) => reason,
    (reason) => `! ${reason.slice(0, 12)}`,
    ({ status }) => status,
    JSON.stringify,
    () => null,
  ];
  const notifications = handlers.map((onFailure) => ({
    key: "k",
    onFailure,
    send: async (text) => void sent.push(text),
  }));
  const result = await loop({ config: { notifications } }).run();
  expect(sent).toEqual([`No bad lines: ${result.summary}`, "! No bad lines", "fix-failed", JSON.stringify(result)]);
});
