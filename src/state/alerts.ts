import * as z from "zod/mini";
import { stateFile } from "./store.ts";

const incidentSchema = z.object({
  id: z.string(),
  /** What is in trouble. There is at most one open incident for a key. */
  key: z.string(),
  title: z.string(),
  cause: z.string(),
  detail: z.string(),
  since: z.number(),
  /** For the loop: the last complete cycle before it. A later one ends the incident. */
  after: z.optional(z.number()),
});

const deliverySchema = z.discriminatedUnion("state", [
  z.object({ state: z.literal("sent") }),
  z.object({ state: z.literal("failed"), error: z.string() }),
]);

const messageSchema = z.object({
  id: z.string(),
  incident: z.string(),
  text: z.string(),
  at: z.number(),
  /** By the name of the escalation script. */
  deliveries: z.record(z.string(), deliverySchema),
});

const schema = z.object({
  open: z.array(incidentSchema),
  outbox: z.array(messageSchema),
});

export type Incident = z.output<typeof incidentSchema>;
export type Delivery = z.output<typeof deliverySchema>;
export type Message = z.output<typeof messageSchema>;
export type Alerts = z.output<typeof schema>;

export const NO_ALERTS: Alerts = { open: [], outbox: [] };

/** Incidents and the messages about them are one file, so that a crash cannot record one without the other. */
export const alerts = stateFile("alerts.json", schema, NO_ALERTS);
