// The real react-doctor, shared from the host into the sandbox.
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { sensors } from "../../monitors/fix/sensors/index.ts";
import { makeProject } from "../support/fix.ts";

const LIST = `export function List({ rows }) {
  return (
    <ul>
      {rows.map((row) => <li>{row.name}</li>)}
    </ul>
  );
}
`;

function reactProject() {
  const argv = vi.spyOn(process, "argv", "get");
  argv.mockReturnValue(["node", join(process.env.REACT_DOCTOR_PROJECT, "loop.mjs")]);
  onTestFinished(() => argv.mockRestore());
  return makeProject({
    "web/package.json": JSON.stringify({
      name: "web",
      main: "src/list.jsx",
      dependencies: { react: "19.0.0", "react-dom": "19.0.0" },
    }),
    "web/src/list.jsx": LIST,
    "docs/note.md": "",
  });
}

test("a diagnostic becomes a signal, an ignore comment does not fix it, and a key does", async () => {
  const { loop, agent, fileIn } = reactProject();
  const parts = {
    sensor: sensors.reactDoctor({ path: "web" }),
    picker: (signals) => signals.filter(({ data }) => /key/.test(data.rule)),
    config: { maxFixAttempts: 1 },
  };
  agent.script = () => "sed -i '4i {/* react-doctor-disable-next-line */}' web/src/list.jsx";
  const silenced = await loop(parts).run();
  expect(silenced).toMatchObject({ status: "fix-failed", summary: expect.stringContaining("is no fix") });
  const data = { rule: expect.any(String), category: expect.any(String), help: expect.any(String) };
  expect(silenced.signals).toMatchObject([{ location: { file: "web/src/list.jsx", line: 4 }, priority: "high", data }]);
  expect((await loop({ ...parts, config: { allowIgnores: true } }).run()).status).toBe("pr-opened");

  agent.script = () => "sed -i 's/<li>/<li key={row.id}>/' web/src/list.jsx";
  expect((await loop({ ...parts, label: "Keys" }).run()).status).toBe("pr-opened");
  expect(fileIn(2, "web/src/list.jsx")).toContain("key={row.id}");
});

test("a category narrows the signals, and a folder with no React is an error", async () => {
  const { loop } = reactProject();
  const dry = (options) => loop({ sensor: sensors.reactDoctor(options) }).run({ dryRun: true });
  expect((await dry({ path: "web", categories: ["Bugs"] })).signals).toHaveLength(1);
  expect((await dry({ path: "web", categories: ["Security"] })).status).toBe("clean");
  expect(await dry({ path: "docs" })).toMatchObject({ status: "error", summary: expect.stringMatching(/React/) });
});
