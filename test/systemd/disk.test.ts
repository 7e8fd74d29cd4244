import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { launcher } from "../support/bot.ts";
import { addChannel, logCycle } from "../support/liveness.ts";
import { systemdTest } from "../support/systemd.ts";
import { until } from "../support/until.ts";

const FAULTS = {
  "is full": ["cat /dev/zero >fill; touch $(seq -f many%g 400); true", "rm fill many*"],
  "is read-only": [
    "until mount -o remount,ro . && ! ls .git/opsbot/*.flag; do mount -o remount,rw .; sleep 0.1; done",
    "mount -o remount,rw .",
  ],
};

for (const [fault, [cause, cure]] of Object.entries(FAULTS)) {
  systemdTest(
    `when the bot's disk ${fault}, the operator is told once, and of the recovery`,
    async ({ host, makeBot }) => {
      const bot = makeBot({ liveness: { interval_minutes: 0.04, grace_minutes: 0.02, nudge_minutes: 0.2 } });
      const messages = addChannel(bot);
      bot.script("heartbeat.d/10-none", "true");
      const disk = join(bot.scratch, "disk");
      mkdirSync(disk);
      const sh = async (script) => {
        const result = await host.run("sh", ["-c", `cd "$1"; ${script}`, launcher, disk], { env: bot.env });
        expect(result.code, result.stderr).toBe(0);
      };
      const runs = async () => (await host.journal("opsbot-ops-watchdog.service")).match(/^Finished/gm)?.length ?? 0;
      logCycle(bot, 0);
      await sh(`mount -t tmpfs -o size=2m,nr_inodes=400 none "$1"; cp -a '${bot.root}/.' "$1"`);
      await sh('"$0" infra install && "$0" pause');
      await until("the first runs are over", async () => (await runs()) >= 2);
      await sh(`"$0" resume; ${cause}`);

      await until("the operator is told", () => messages().length > 0);
      const before = await runs();
      await until("the watchdog has run twice more", async () => (await runs()) >= before + 2);
      await sh('"$0" escalate --key k hello; "$0" escalate --key k hello');
      expect(messages()).toMatchObject([
        { cause: "disk", text: expect.stringContaining(fault) },
        { cause: "escalate" },
      ]);

      await sh(`${cure}; "$0" cycle begin`);
      await until("the recovery is told", () => messages()[2]?.event === "recovery");
    },
  );
}
