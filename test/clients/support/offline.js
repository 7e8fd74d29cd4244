// Usage: node test/clients/support/offline.js COMMAND [ARG...]
// Installs the real clients, then runs a command with loopback as its only network and none of the caller's secrets.
import { clientsPath, installClients } from "./install.js";
import { installAdapted } from "./install-adapted.js";
import { installCcusage } from "./install-ccusage.js";
import { installNtfy } from "./install-ntfy.js";
import { runOnLoopback } from "./loopback.js";

installClients();
installCcusage();
const ADAPTED_CLIENTS = JSON.stringify(installAdapted());
const NTFY_PROGRAM = installNtfy();
process.exitCode = runOnLoopback(process.argv.slice(2), { CLIENTS_PATH: clientsPath, ADAPTED_CLIENTS, NTFY_PROGRAM });
