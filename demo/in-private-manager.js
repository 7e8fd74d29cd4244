// What main.js runs beside a private manager. It stops when main.js closes its stdin, or dies.
import { perform } from "./perform.js";
import { interrupt } from "./stop.js";
import { systemd } from "./supervisors.js";

const INTRODUCTION = "Supervisor: a private systemd. You have no user manager here, so a real one runs for this demo.";

process.stdin.on("end", () => interrupt("SIGINT")).resume();
await perform(systemd(process.env.XDG_RUNTIME_DIR, INTRODUCTION));
process.stdin.destroy();
