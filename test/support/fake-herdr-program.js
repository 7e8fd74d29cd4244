// `herdr [--session NAME] server`, played by the fake. It resumes the agents listed in restored.json beside its socket.
import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { startFakeHerdr } from "./fake-herdr.js";

const [, session] = /^(?:--session (\S+) )?server$/.exec(process.argv.slice(2).join(" ")) ?? process.exit(2);
const folder = join(homedir(), ".config/herdr", session ? `sessions/${session}` : "");
const herdr = await startFakeHerdr(join(folder, "herdr.sock"), {
  timing: { launch: 100 },
  onStart: (_pane, argv) => appendFileSync(join(folder, "launches"), `${argv.join(" ")}\n`),
});
const saved = join(folder, "restored.json");
for (const agent of existsSync(saved) ? JSON.parse(readFileSync(saved, "utf8")) : []) {
  herdr.addAgent({ ...agent, restored: true });
}
