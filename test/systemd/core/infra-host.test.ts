import { expect } from "vitest";
import { systemdTest } from "../../support/systemd.ts";
import { until } from "../../support/until.ts";

systemdTest("the test host runs units, keeps a journal, and forgets both at a reboot", async ({ host, makeBot }) => {
  const bootId = async () => (await host.run("cat", ["/proc/sys/kernel/random/boot_id"])).stdout;
  expect(await makeBot().cli("--version")).toMatchObject({ code: 0 });
  await host.run("systemd-run", ["--user", "--unit=hello", "sh", "-c", "echo hello there; exec sleep 1000"]);
  await until("it has logged", async () => (await host.journal("hello")).includes("hello there"));
  const before = await bootId();

  await host.reboot();

  expect(await host.systemctl("is-active", "hello")).toBe("inactive");
  expect(await bootId()).not.toBe(before);
});
