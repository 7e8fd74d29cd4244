import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { expect } from "vitest";
import { drift, writeFile } from "../support/infra.ts";
import { systemdTest } from "../support/systemd.ts";
import { startTimeline } from "../support/timeline.ts";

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
