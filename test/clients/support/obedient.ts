import { readFileSync } from "node:fs";
import { join } from "node:path";
import { reading } from "./client.ts";

/** The item's text that the agent answers, and its answer. */
export const [QUESTION, ANSWER] = ["Tell me that you are up.", "I am up."];

/**
 * A scripted model for the bots at `roots` that knows no command of its own. It loads the skill, and spells each
 * command as the skill, the gate or the digest has just spelt it. `work` is a generator of its steps for a digest's items.
 */
export function obedientAgent(kind, roots, work = answerQuestion) {
  const turns = new Map();
  const programs = new Map();
  return ({ text }, body) => {
    const request = JSON.stringify(body);
    const root = roots.find((each) => request.includes(each));
    if (!turns.has(root)) turns.set(root, turn(kind, root, request, programs, work));
    const { value, done } = turns.get(root).next(text);
    if (done) turns.delete(root);
    return value;
  };
}

function* answerQuestion({ digest, program, call }) {
  if (digest.includes(QUESTION)) yield* call({ command: `echo '${ANSWER}' | ${program} escalate` });
}

function* turn(kind, root, request, programs, work) {
  function* call(step) {
    const said = yield step;
    if (!said.includes("must read its reground pack")) return said;
    yield reading(kind, said);
    return yield step;
  }
  const load = {
    claude: { tool: "Skill", input: { skill: "opsbot-loop" } },
    codex: { command: `cat ${root}/.codex/skills/opsbot-loop/SKILL.md` },
  };
  if (!request.includes("- opsbot-loop: ")) return { text: "I was offered no such skill." };
  const skill = yield* call(load[kind]);
  // Claude Code gives a skill's text only once in a conversation.
  const program = /^(.+) cycle begin$/m.exec(skill)?.[1] ?? programs.get(root);
  programs.set(root, program);
  if (!program) return { text: `The skill names no program: ${skill}` };

  let next = "0";
  while (next === "0") {
    let said = yield* call({ command: `${program} cycle begin` });
    const keys = [...said.matchAll(/^item \d+\/\d+ .*· key (\S+)/gm)].map(([, key]) => key);
    const end = /^When done: (.+)$/m.exec(said)?.[1];
    // The work may give the keys that it had to leave undone.
    const left = (yield* work({ digest: said, keys, program, call })) ?? [];
    for (const key of keys.filter((each) => !left.includes(each)))
      yield* call({ command: `${program} items done ${key}` });
    if (end) said = yield* call({ command: end.replace("--records N", `--records ${keys.length}`) });
    next = /\bnext (\d+) /.exec(said)?.[1] ?? "";
  }
  if (kind === "claude" && next) {
    const { prompt } = JSON.parse(readFileSync(join(root, "opsbot.json"), "utf8")).loop;
    yield { tool: "ScheduleWakeup", input: { delaySeconds: Number(next), reason: "quiet", prompt, noop: true } };
  }
  return { text: "Sleeping." };
}
