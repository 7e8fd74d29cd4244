/** Apart from the services, since the command table reads it at every start. */
export const CHANNELS = ["slack", "discord", "telegram", "ntfy", "webhook"] as const;

export type Channel = (typeof CHANNELS)[number];
