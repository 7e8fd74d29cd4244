// `herdr [--session NAME] server`, played by the fake. It resumes the agents listed in restored.json beside its socket.
import { spawn } from "node:child_process";
import { appendFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { startFakeHerdr } from "./fake-herdr.js";

const [, session] = /^(?:--session (\S+) )?server$/.exec(process.argv.slice(2).join(" ")) ?? process.exit(2);
const folder = join(homedir(), ".config/herdr", session ? `sessions/${session}` : "");
const herdr = await startFakeHerdr(join(folder, "herdr.sock"), {
  timing: { launch: 100 },
  onStart(pane, argv) {
    writeFileSync(join(folder, `${pane.name}.env.json`), JSON.stringify({ ...process.env, ...pane.env }));
    appendFileSync(join(folder, "launches"), `${argv.join(" ")}\n`);
  },
});
const saved = join(folder, "restored.json");
for (const agent of existsSync(saved) ? JSON.parse(readFileSync(saved, "utf8")) : []) {
  herdr.addAgent({ ...agent, restored: true });
}
writeFileSync(join(folder, "server.json"), JSON.stringify({ pid: process.pid, env: process.env }));

// A handoff: the successor is a child of the old server, which then exits.
async function handOff() {
  await herdr.close();
  spawn(process.execPath, process.argv.slice(1), { stdio: "ignore" });
  process.exit(0);
}
process.on("SIGUSR2", () => void handOff());
// A crash that leaves a pane's program behind.
process.on("SIGHUP", () => {
  spawn("sleep", ["600"], { stdio: "ignore" });
  process.exit(1);
});
