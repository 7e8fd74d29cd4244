import { setTimeout as sleep } from "node:timers/promises";
import { styleText } from "node:util";
import { stopped } from "./stop.js";

/** Far more than any step takes, so that only a fault runs it out, and not a busy host. */
const PATIENCE_SECONDS = 90;
const COLOURS = { "stand-in": "cyan", operator: "yellow", pager: "magenta", ok: "green", FAILED: "red" };

export function heading(text) {
  console.log(`\n${paint("bold", text)}`);
}

/** Prints what `who` says or does, after the seconds since the start. */
export function say(who, text) {
  const clock = `${Math.round(process.uptime())}s`.padStart(4);
  const margin = `${paint("dim", clock)}  ${paint(COLOURS[who] ?? "dim", who.padEnd(8))}  `;
  console.log(margin + text.replaceAll("\n", `\n${" ".repeat(16)}`));
}

/** Says that `claim` holds, or ends the demo. */
export function check(holds, claim) {
  stopped.throwIfAborted();
  if (!holds) throw new Error(`Expected: ${claim}`);
  say("ok", claim);
}

export async function until(what, condition) {
  const deadline = performance.now() + PATIENCE_SECONDS * 1000;
  while (!(await condition())) {
    if (performance.now() > deadline) throw new Error(`Waited ${PATIENCE_SECONDS} s in vain until ${what}.`);
    await sleep(200, undefined, { signal: stopped });
  }
}

function paint(style, text) {
  return process.stdout.isTTY && process.stdout.hasColors() ? styleText(style, text) : text;
}
