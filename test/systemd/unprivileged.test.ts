import * as fs from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { packageRoot } from "../support/bot.ts";
import { systemdTest } from "../support/systemd.ts";
import { until } from "../support/until.ts";

const UID = 61_234;

systemdTest(
  "a user other than root sets up a bot, whose units start the agent and take an item through it",
  async ({ host }) => {
    // The copies are root's, like a global install, and lie where the user can read them.
    const at = (path) => join(host.home, path);
    for (const part of ["dist", "scripts", "templates", "package.json"]) {
      fs.cpSync(join(packageRoot, part), at(`package/${part}`), { recursive: true });
    }
    fs.cpSync(join(import.meta.dirname, "../support/stand-in-agent.js"), at("agent/claude"));
    fs.writeFileSync(at("agent/on-prompt"), "opsbot-core cycle begin || opsbot-core cycle end --records 1");
    fs.chownSync(at("agent"), UID, UID);
    const env = { PATH: `${at("package/scripts")}:${at("agent")}:${host.env.PATH}` };
    async function sh(script) {
      const { code, stdout, stderr } = await host.run("sh", ["-ec", `mkdir -p ops; cd ops; ${script}`], { env });
      expect(code, stdout + stderr).toBe(0);
      return stdout;
    }

    await sh(`
      git init -q && git config user.name Test && git config user.email test@example.invalid
      opsbot-core init --unattended --adapter tmux --yes
      mkdir -p opsbot.d/escalate.d
      printf '#!/bin/sh\\nid -u >>~/told\\n' >opsbot.d/escalate.d/log && chmod +x opsbot.d/escalate.d/log
      git add -A && git commit -qm "Set up opsbot"
      opsbot-core infra install`);
    await until("the agent has run a cycle", async () => (await sh("opsbot-core log tail")).includes('"by":"agent"'));
    expect(await sh("opsbot-core drill --agent")).toMatch(/yes +agent .*closed/);

    expect(fs.readFileSync(at("told"), "utf8")).toBe(`${UID}\n`);
    expect(fs.statSync(at("agent/events")).uid).toBe(UID);
    expect(await sh("opsbot-core doctor || true")).toMatch(/yes +manager.*\nyes +linger.*\nyes +units/);
    expect(await sh("git log --format=%s opsbot-state/ops")).toContain("cycle finished");
  },
  120_000,
  UID,
);
