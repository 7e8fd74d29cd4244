// Usage: node test/clients/support/offline.js COMMAND [ARG...]
// Installs the real clients, then runs a command with loopback as its only network and none of the caller's secrets.
import { spawnSync } from "node:child_process";
import { dirname } from "node:path";
import { clientsPath, installClients } from "./install.js";
import { installAdapted } from "./install-adapted.js";

installClients();
const ADAPTED_CLIENTS = JSON.stringify(installAdapted());
const PATH = `${dirname(process.execPath)}:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin`;
const inside = ["sh", "-c", 'ip link set lo up && exec "$@"', "sh", ...process.argv.slice(2)];
// Under CI a test that cannot start systemd fails, where otherwise it is skipped.
const env = { PATH, LANG: "C.UTF-8", CLIENTS_PATH: clientsPath, ADAPTED_CLIENTS, CI: process.env.CI };
process.exitCode = spawnSync("unshare", ["--net", ...inside], { env, stdio: "inherit" }).status ?? 1;
