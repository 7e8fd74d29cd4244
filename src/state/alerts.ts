import * as z from "zod/mini";
import { stateFile } from "./store/state-file.ts";

const incidentSchema = z.object({
  id: z.string(),
  /** What is in trouble. There is at most one open incident for a key. */
  key: z.string(),
  title: z.string(),
  cause: z.string(),
  detail: z.string(),
  /** The next step that the last message gave. */
  advice: z.optional(z.string()),
  since: z.number(),
  /** For the loop: the last complete cycle before it. A later one ends the incident. */
  after: z.optional(z.number()),
  /** When the last alert or reminder was written. */
  spoken: z.number(),
  /** When the alert said that it would have healed by itself. */
  healsBy: z.optional(z.number()),
  /** The scripts that have taken a message about it. */
  told: z.array(z.string()),
});

const deliverySchema = z.discriminatedUnion("state", [
  z.object({ state: z.literal("sent") }),
  z.object({ state: z.literal("retry"), attempts: z.number(), at: z.number(), error: z.string() }),
  /** `at` is when it is offered again, if it is about an open incident and has still reached nobody. */
  z.object({ state: z.literal("refused"), error: z.string(), at: z.optional(z.number()) }),
]);

/** Where a message from chat came from, and so where its answer goes. The ids are the service's own. */
export const addressSchema = z.object({
  channel: z.string(),
  conversation: z.optional(z.string()),
  thread: z.optional(z.string()),
});

const messageSchema = z.object({
  id: z.number(),
  event: z.enum(["alert", "reminder", "recovery", "reply"]),
  incident: z.string(),
  cause: z.string(),
  text: z.string(),
  at: z.number(),
  /** For an escalation: how many identical ones it stands for, where that is more than one. */
  times: z.optional(z.number()),
  /** For a recovery: what a script that never took the alert gets instead, and the scripts that did take it. */
  summary: z.optional(z.object({ text: z.string(), told: z.array(z.string()), only: z.boolean() })),
  /** For a reply: where it belongs. */
  to: z.optional(addressSchema),
  /** The one script that is offered it. Without this, all are. */
  script: z.optional(z.string()),
  /** For a question: the answers that a button may send back. */
  choices: z.optional(z.array(z.string())),
  /** By the name of the escalation script. */
  deliveries: z.record(z.string(), deliverySchema),
});

const schema = z.object({
  /** Counts messages. */
  serial: z.number(),
  /** When each trouble that is not yet an incident was first seen. */
  suspects: z.record(z.string(), z.number()),
  open: z.array(incidentSchema),
  outbox: z.array(messageSchema),
  /** When each `escalate --key` of the last hour was sent. */
  keys: z.array(z.object({ key: z.string(), at: z.number() })),
  /** Scripts whose last answer was a permanent failure. */
  refusals: z.array(z.object({ script: z.string(), at: z.number(), error: z.string() })),
});

export type Address = z.output<typeof addressSchema>;
export type Incident = z.output<typeof incidentSchema>;
export type Delivery = z.output<typeof deliverySchema>;
export type Message = z.output<typeof messageSchema>;
export type Alerts = z.output<typeof schema>;

export const NO_ALERTS: Alerts = { serial: 0, suspects: {}, open: [], outbox: [], keys: [], refusals: [] };

/** Incidents and the messages about them are one file, so that a crash cannot record one without the other. */
export const alerts = stateFile("alerts.json", schema, NO_ALERTS, { memoryFallback: true });
