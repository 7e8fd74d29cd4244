import { connect } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { scratchFolder } from "../../../support/bot.ts";
import { startFakeHerdr } from "../../../support/fake-herdr.js";
import { until } from "../../../support/until.ts";

async function setUp(timing = {}) {
  const herdr = await startFakeHerdr(join(scratchFolder(), "h.sock"), { timing: { enter: 0, launch: 0, ...timing } });
  onTestFinished(() => herdr.close());
  const send = async (line, how = "write") => {
    const connection = connect(herdr.socket).setEncoding("utf8");
    connection[how](line);
    return (await connection.toArray()).join("");
  };
  const request = (method, params) => `${JSON.stringify({ id: "1", method, params })}\n`;
  const ask = async (method, params) => {
    const { result, error } = JSON.parse(await send(request(method, params)));
    return result ?? error.code;
  };
  return { herdr, send, request, ask };
}

test("one request is answered on a connection, and a blank line not at all", async () => {
  const { send, request, ask } = await setUp();
  expect((await send(request("ping", {}).repeat(2))).match(/pong/g)).toHaveLength(1);
  expect(await send("\n")).toBe("");
  expect(await ask("ping", undefined)).toBe("invalid_request");
  expect(await ask("agent.dance", {})).toBe("invalid_request");
});

test("a half-close cancels a wait, though the prompt is typed and joined to the draft", async () => {
  const { herdr, send, request } = await setUp();
  herdr.addAgent({ name: "ops", draft: "half" });
  expect(await send(request("agent.prompt", { target: "ops", text: "Go.", wait: {} }), "end")).toBe("");
  await until("Enter is pressed", () => herdr.submitted.length);
  expect(herdr.submitted).toEqual(["halfGo."]);
});

test("a start gets past a busy shell and a trust dialog", async () => {
  const { herdr, ask } = await setUp();
  const { pane_id } = (await ask("workspace.create", {})).root_pane;
  const pane = Object.assign(herdr.panes[0], { busy: 1, startsAs: "blocked" });
  const start = () => ask("agent.start", { name: "ops", kind: "claude", pane_id });
  expect(await start()).toBe("agent_pane_busy");
  expect((await start()).agent).toMatchObject({ name: "ops", launch_pending: true, agent_status: "unknown" });
  await ask("agent.wait", { target: "ops", until: ["blocked"] });
  expect(await ask("agent.rename", { target: "ops", name: "new" })).toBe("agent_launch_pending");
  pane.status = "idle";
  const { agent } = await ask("agent.rename", { target: "ops", name: "new" });
  expect(agent).toMatchObject({ name: "new", interactive_ready: true });
});

test("a launch that times out loses its name", async () => {
  const { herdr, ask } = await setUp({ launchTimeout: 0 });
  const pane = herdr.addPane({ startsAs: "unknown" });
  await ask("agent.start", { name: "ops", kind: "codex", pane_id: pane.id });
  await until("the name is dropped", () => !pane.name);
  expect((await ask("agent.list", {})).agents).toMatchObject([{ agent: "codex" }]);
});

test("tabs and splits make shells, which take no prompt", async () => {
  const { ask } = await setUp();
  expect(await ask("tab.create", {})).toBe("workspace_not_found");
  await ask("workspace.create", {});
  const { root_pane } = await ask("tab.create", {});
  const { pane } = await ask("pane.split", { target_pane_id: root_pane.pane_id, direction: "down" });
  expect((await ask("pane.get", { pane_id: pane.pane_id })).pane).toMatchObject({ tab_id: "w1:t2" });
  expect(await ask("agent.prompt", { target: pane.pane_id, text: "Go." })).toBe("agent_not_found");
});
