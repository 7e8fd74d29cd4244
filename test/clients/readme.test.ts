import { once } from "node:events";
import * as fs from "node:fs";
import { createServer } from "node:http";
import { dirname, join } from "node:path";
import { json } from "node:stream/consumers";
import { expect } from "vitest";
import { copyOfSource } from "../package/support.ts";
import { packageRoot } from "../support/bot.ts";
import { systemdTest } from "../support/systemd.ts";
import { until } from "../support/until.ts";
import { signIn } from "./support/home.js";
import { startModel } from "./support/model.js";
import { ANSWER, obedientAgent } from "./support/obedient.ts";
import { sitDown } from "./support/person.ts";

const section = /^## Set up a bot$(.+?)^## /ms.exec(fs.readFileSync(join(packageRoot, "README.md"), "utf8"))[1];
/** The first block of commands is for the host, and the others are for each bot. */
const [FOR_HOST, ...FOR_BOT] = [...section.matchAll(/```sh\n(.+?)\n *```/gs)].map(([, block]) =>
  block.split("\n").map((line) => line.trim()),
);

/** The only dialogs that the person answers, each by the choice that they take, and how the agent looks once they are past. */
const TRUST = {
  claude: ["Yes, I trust this folder"],
  codex: ["Trust and continue", "Trust all and continue"],
};
const READY = /for agents|esc to interrupt/;

const CASES = [
  { kind: "claude", names: ["ops"], prefix: ".nvm/versions/node/v20.19.0" },
  { kind: "codex", names: ["ops", "billing"], prefix: ".local" },
];

for (const { kind, names, prefix } of CASES) {
  systemdTest(
    `the README's commands give ${names.join(" and ")} on ${kind} an item's whole path, with no dialog but trust`,
    async ({ host, onFinished }) => {
      const at = (...parts) => join(host.home, ...parts);
      const roots = names.map((name) => at("work", `${name}-repo`));
      const model = await startModel(obedientAgent(kind, roots));
      const slack = await startSlack();
      onFinished(() => [model.close(), slack.close()]);
      const env = await furnish(host, { kind, prefix, model, slack });
      const person = await sitDown(host, env);

      await person.type("cd ~/clone");
      for (const command of FOR_HOST) await person.type(command);
      for (const [index, name] of names.entries()) {
        await person.type(`git init -q ${roots[index]} && cd ${roots[index]}`);
        const answered: string[] = [];
        const trust = answersTrust(person, kind, answered);
        for (const command of FOR_BOT.flat()) await person.type(command.replace(/\bops\b/g, name), trust);
        expect(answered).toEqual(TRUST[kind]);
      }

      for (const [index, name] of names.entries()) {
        const run = (program, args) => host.run(program, args, { cwd: roots[index], env });
        const ends = async () =>
          (await run("git", ["show", `opsbot-state/${name}:logs/cycle.jsonl`])).stdout.match(/.*"finished".*/g);
        await until(
          "the drill's cycle and the item's are committed",
          async () => (await ends())?.length === 2,
          60_000,
        ).catch(async (error) =>
          expect.fail(`${error.message}\n${(await run("tmux", ["capture-pane", "-p", "-t", `=${name}:`])).stdout}`),
        );
        const ended = { records: 1, degraded: false };
        expect((await ends()).map((line) => JSON.parse(line))).toMatchObject([ended, ended]);
        expect(slack.texts.filter((text) => text.startsWith(`[${name}]`))).toEqual([
          expect.stringContaining("TEST"),
          expect.stringContaining(ANSWER),
        ]);
        expect((await run("opsbot-core", ["items", "list"])).stdout).toMatch(/^no open/);
        expect((await run("opsbot-core", ["outage", "list"])).stdout).toMatch(/^no outages/);
        const doctor = await run("opsbot-core", ["doctor"]);
        expect(doctor.code, doctor.stdout).toBe(0);
        const { stdout: screen } = await run("tmux", ["capture-pane", "-p", "-t", `=${name}:`]);
        if (kind === "claude") expect(screen).toContain("manual mode on");
      }
    },
    600_000,
  );
}

/** Answers the trust dialogs, and leaves the agent's terminal when they are past. */
function answersTrust(person, kind, answered) {
  return async (screen) => {
    const choice = TRUST[kind].find((label) =>
      screen.split("\n").some((row) => row.replace(/^[\s❯›\d.]+/, "").startsWith(label)),
    );
    if (choice) answered.push(await person.choose(choice));
    else if (answered.length === TRUST[kind].length && READY.test(screen)) await person.detach();
  };
}

/** A host as the README expects it: a clone, and one client that is signed in and trusts nothing. Gives its shell's variables. */
async function furnish(host, { kind, prefix, model, slack }) {
  const at = (path) => join(host.home, path);
  const write = (path, text, mode = 0o644) => {
    fs.mkdirSync(dirname(at(path)), { recursive: true });
    fs.writeFileSync(at(path), text, { mode });
  };
  const script = (name, body) => write(`bin/${name}`, `#!/bin/sh\n${body}\n`, 0o755);

  signIn(host.env, model.url, []);
  write(".gitconfig", "[user]\nname = Test\nemail = test@example.invalid\n");
  write(".npmrc", `prefix=${at(prefix)}\noffline=true\nupdate-notifier=false\n`);
  await copyOfSource(at("clone"), "README", host.env);
  fs.symlinkSync(join(packageRoot, "node_modules"), at("clone/node_modules"));

  script("editor", `echo SLACK_WEBHOOK_URL=${slack.url} >>"$1"`);
  // There is no logind here. This does what it would, in the manager's private /var/lib/systemd.
  script("sudo", '[ "$1 $2" = "loginctl enable-linger" ] && touch "/var/lib/systemd/linger/$3"');
  await host.run("rm", ["/var/lib/systemd/linger/root"]);
  fs.symlinkSync(join(process.env.CLIENTS_PATH, kind), at(`bin/${kind}`));
  const PATH = [at(`${prefix}/bin`), at("bin"), host.env.PATH].join(":");
  return { PATH, USER: "root", SHELL: "/bin/bash", EDITOR: "editor" };
}

async function startSlack() {
  const texts: string[] = [];
  const server = createServer((request, response) => {
    void json(request).then(({ text }) => {
      texts.push(text);
      response.end("ok");
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { texts, url: `http://127.0.0.1:${server.address().port}/services/T/B/x`, close: () => server.close() };
}
