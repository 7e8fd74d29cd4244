import * as z from "zod/mini";
import { suggestion } from "../../src/monitor-api.ts";
import type { Actuator } from "./actuators.ts";
import type { Config, Picker, Result, RunLog, Sensor } from "./contracts.ts";
import { narrator } from "./narration.ts";

export interface LoopDefinition<T = unknown> {
  label: string;
  sensor: Sensor<T>;
  picker?: Picker<T>;
  actuator: Actuator<T>;
  config: Config;
}

/** What the steps of a loop share, whatever its signals carry. */
export interface Loop {
  label: string;
  slug: string;
  config: Config;
  log: RunLog;
}

/** A result that does not yet name its loop. */
export type Outcome = Omit<Result, "loop">;

/** GitHub's limit for a label. */
const MAX_SLUG = 50;

/** Loop files are often plain JavaScript, so nothing has checked their types. */
export function checkedLoop<T>(definition: LoopDefinition<T>): Loop {
  const faults = Definition.safeParse(definition).error?.issues.map(
    ({ path, message }) => `\n  ${path.join(".") || "the definition"} ${message}`,
  );
  if (faults) throw new TypeError(`This control loop cannot run:${faults.join("")}`);
  const { label, config } = definition;
  return { label, slug: slugOf(label), config, log: narrator(slugOf(label), config) };
}

function slugOf(label: string): string {
  return (
    label
      .normalize()
      .toLowerCase()
      .match(/[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu) ?? []
  ).join("-");
}

const isFunction = (value: unknown) => typeof value === "function";
const must = (what: string, holds: (value: unknown) => boolean) => z.custom(holds, `must be ${what}`);
const text = (what: string, holds: (value: string) => boolean) =>
  must(what, (value) => typeof value === "string" && holds(value));
const having =
  (...methods: string[]) =>
  (value: unknown) =>
    typeof value === "object" && value !== null && methods.every((name) => isFunction(Reflect.get(value, name)));

function only(shape: Record<string, z.ZodMiniType>) {
  const unknown = (key: string) => `has no option "${key}".${suggestion(key, Object.keys(shape))}`;
  return z.strictObject(shape, {
    error: (issue) => (issue.code === "unrecognized_keys" ? issue.keys.map(unknown).join(" It ") : "must be an object"),
  });
}

const FORGE = [
  "remote",
  "listPullRequests",
  "getPullRequest",
  "openPullRequest",
  "setBody",
  "listComments",
  "canWrite",
];
const REF = /^\w[\w-]*([./]\w[\w-]*)*$/;
const amount = z.optional(must("a whole number from 1 up", (value) => Number.isInteger(value) && Number(value) > 0));
const hook = z.optional(
  must("a line of shell or a function", (value) => typeof value === "string" || isFunction(value)),
);
const word = z.optional(z.string("must be text"));

const Definition = only({
  label: text(`text with 1 to ${MAX_SLUG} letters, digits and spaces`, (label) => {
    const { length } = slugOf(label);
    return length > 0 && length <= MAX_SLUG;
  }),
  sensor: must("a function, such as sensors.grep(…)", isFunction),
  picker: z.optional(must("a function, such as pickers.count(1)", isFunction)),
  actuator: must("an Actuator, such as new AgentPrActuator()", having("act")),
  config: only({
    git: must("a GitSource, such as new Github(…)", having(...FORGE)),
    agent: must("an Agent, such as new Claude()", having("executeAgent")),
    maxOpenPrCount: amount,
    maxFixAttempts: amount,
    branchPrefix: z.optional(text("the start of a branch's name, such as bots/fix", (prefix) => REF.test(prefix))),
    respectClosed: z.optional(z.boolean("must be true or false")),
    allowIgnores: z.optional(z.boolean("must be true or false")),
    hooks: z.optional(only({ setup: hook, preCommit: hook, verify: hook })),
    env: z.optional(z.record(z.string(), z.string("must be text; is the variable set?"), "must be an object")),
    notifications: z.optional(
      must("a Notification, or a list of them", (value) => [value].flat().every(having("send"))),
    ),
    sandbox: z.optional(only({ apiKey: word, apiUrl: word, snapshot: word })),
  }),
});
