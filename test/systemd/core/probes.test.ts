import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { expect } from "vitest";
import { drift, writeFile } from "../../support/infra.ts";
import { systemdTest } from "../../support/systemd.ts";
import { startTimeline } from "../../support/timeline.ts";
import { until } from "../../support/until.ts";

systemdTest("as units, http wakes the loop for a URL that is down, and disk tells the operator", async (tools) => {
  const asked: unknown[] = [];
  const server = createServer((request, response) => {
    asked.push(request.url);
    response.writeHead(503).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  tools.onFinished(() => server.close());
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/health?token=\${TOKEN}`;
  writeFile(`${tools.host.home}/.config/opsbot/ops.env`, "TOKEN=sesame-1234\n", 0o600);

  const monitors = { http: { urls: [url], failures: 1 }, disk: { min_free_mb: 1e9 } };
  const loop = await startTimeline(tools, { monitors });
  for (const name of ["http", "disk"]) await loop.run(`monitor add ${name}`);
  await loop.install();

  await loop.prompted(1);
  expect(asked[0]).toBe("/health?token=sesame-1234");
  const digest = await loop.run("cycle begin", 10);
  expect(digest).toContain("503");
  expect(digest + (await tools.host.journal("opsbot-ops-probe-http"))).not.toContain("sesame");
  const [message] = await loop.hears(".*");
  expect(message.text).toContain("free");

  // A probe that did its job has not failed, and says nothing twice.
  await tools.host.systemctl("start", "opsbot-ops-probe-http.service", "opsbot-ops-probe-disk.service");
  expect(await drift(loop.bot)).toEqual({
    "opsbot-ops-nudge.timer": "overridden",
    "opsbot-ops-watchdog.timer": "overridden",
  });
  expect(loop.messages()).toHaveLength(1);
});

const LOOP = `
import { AgentPrActuator, ControlLoop, sensors } from "opsbot-core/control-loop";
const none = async () => [];
const git = {
  id: "here",
  branch: "main",
  remote: async () => ({ url: process.cwd() }),
  openPullRequest: async (wanted) => ({ ...wanted, number: 7, url: "u7", labels: [wanted.label], state: "open" }),
  ...Object.fromEntries(["listPullRequests", "getPullRequest", "setBody", "listComments", "canWrite"].map((name) => [name, none])),
};
const agent = { prepare: none, executeAgent: (_, { sandbox }) => sandbox.writeFile("notes", "done\\n") };
const sensor = sensors.grep({ pattern: "TODO", paths: ["notes"] });
await new ControlLoop({ label: "todo", sensor, actuator: new AgentPrActuator(), config: { git, agent } }).cli();
`;

systemdTest("as a unit, fix pushes a verified change and wakes the loop with its pull request", async (tools) => {
  const loop = await startTimeline(tools);
  const { bot } = loop;
  await loop.run("monitor add fix@1h");
  bot.write("loops/fix.mjs", LOOP);
  bot.write("notes", "TODO\n");
  bot.git("add", "notes");
  bot.git("commit", "-q", "-m", "Note");
  await loop.install();

  await loop.prompted(1);
  expect(await loop.run("cycle begin", 10)).toContain("opened pull request #7");
  const branch = bot.git("branch", "--list", "control-loop/todo-*");
  expect([bot.git("show", `${branch}:notes`), bot.read("notes")]).toEqual(["done", "TODO\n"]);
});

systemdTest("as a unit, tests wakes the loop with a regression", async (tools) => {
  const loop = await startTimeline(tools);
  const { bot } = loop;
  await loop.run("monitor add tests");
  bot.write(".overwatch.json", JSON.stringify({ name: "smoke", baseline: ["test", "!", "-e", "broken.js"] }));
  bot.git("add", ".overwatch.json");
  bot.git("commit", "-q", "-m", "Check");
  await loop.install();
  await until("the first run is green", async () => (await bot.cli("tests status")).stdout.startsWith("smoke ✓"));

  bot.write("broken.js", "");
  await loop.prompted(1);
  expect(await loop.run("cycle begin", 10)).toContain("smoke has a regression");
});
