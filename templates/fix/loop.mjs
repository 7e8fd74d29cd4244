// A control loop: it finds one kind of fault, has an agent fix it, and opens a pull request.
// To see what it would pick, set its variables and run this file with: run --dry-run
import { AgentPrActuator, Claude, ControlLoop, Github, pickers, sensors } from "opsbot-core/control-loop";

const repo = process.env.FIX_REPO;
if (!repo) throw new Error("FIX_REPO is not set. Put it in the bot's secrets file, as FIX_REPO=owner/name.");

const loop = new ControlLoop({
  label: "Focused tests",
  sensor: sensors.grep({
    pattern: /^\s*(describe|it|test)\.only\(/,
    paths: ["."],
    message: "A focused test keeps the others from running. Remove its .only, and keep the test.",
  }),
  picker: pickers.busiestFile(),
  actuator: new AgentPrActuator(),
  config: {
    // These two read GITHUB_TOKEN and ANTHROPIC_API_KEY.
    git: new Github({ repo, branch: process.env.FIX_BRANCH ?? "main" }),
    agent: new Claude(),
    maxOpenPrCount: 3,
    // Have the project's own tests judge each fix:
    // hooks: { setup: "npm ci", verify: "npm test" },
  },
});

await loop.cli();
