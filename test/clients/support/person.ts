import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "vitest";
import { until } from "../../support/until.ts";

/** Only a guard against a hang. The install builds the package, which takes many times as long beside other tests. */
const COMMAND_LIMIT = 240_000;

/** A person at a terminal of their own, which is a tmux server that the bots know nothing of. */
export async function sitDown(host, env) {
  const tmux = async (...args) => (await host.run("tmux", ["-u", "-L", "person", ...args], { env })).stdout;
  const shell = ["env", "-u", "TMUX", "-u", "TMUX_PANE", "PS1=[\\# exit $?] ", "bash", "--norc"];
  await tmux("new-session", "-d", "-x", "160", "-y", "50", ...shell);
  const screen = async () => (await tmux("capture-pane", "-p")).trimEnd();
  const keys = (...names) => tmux("send-keys", ...names);
  let typed = 0;

  return {
    /** Moves to the choice with this label in the dialog on screen, and takes it. Gives the label. */
    async choose(label) {
      async function rowsToGo() {
        const rows = (await screen()).split("\n");
        return rows.findIndex((row) => row.includes(label)) - rows.findLastIndex((row) => /^\s*[❯›] /.test(row));
      }
      // A client drops keys that come too soon after its dialog for a person to have read it.
      await sleep(1000);
      for (let left = await rowsToGo(); left !== 0; left = await rowsToGo()) {
        await keys(left > 0 ? "Down" : "Up");
        await until("the pointer has moved", async () => (await rowsToGo()) !== left);
      }
      await keys("Enter");
      await until("the dialog has closed", async () => !(await screen()).includes(label));
      return label;
    },
    async detach() {
      await keys("C-b", "d");
      await until("the person has left the agent", async () => (await screen()).includes("[detached"));
    },
    /** Types a command and waits for it to succeed. Until then `meanwhile` is shown the screen, again and again. */
    async type(command, meanwhile = async (_screen) => {}) {
      await until("the shell has a prompt", async () => (await screen()).endsWith("]"));
      await keys("-l", "--", command);
      await keys("Enter");
      const prompt = new RegExp(`\\[${++typed + 1} exit (\\d+)\\]$`);
      const deadline = performance.now() + COMMAND_LIMIT;
      let shown = await screen();
      for (; !prompt.test(shown) && performance.now() < deadline; shown = await screen()) {
        await meanwhile(shown);
        await sleep(200);
      }
      expect(prompt.exec(shown)?.[1], `The exit status of ${command}\n${shown}\n`).toBe("0");
    },
  };
}
