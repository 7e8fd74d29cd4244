/** Something that the operator must hear of if it lasts, in words for a phone. */
export interface Finding {
  /** What is in trouble. */
  key: string;
  title: string;
  /** One word for scripts. */
  cause: string;
  /** The cause, in words for people. */
  detail: string;
  tried?: string;
  advice: string;
  /** How long it must last before it is told. */
  patience: number;
  /** When it began, if that is known. Otherwise `patience` counts from when it was first seen. */
  beganAt?: number;
  /** What the message gives as its start, where that is earlier still. */
  since?: number;
  /** Set when the advice is to wait: by then it should be over. */
  healsBy?: number;
  /** Set when it cannot heal without a person. Advice to wait is then taken back at once. */
  hopeless?: boolean;
}

/** The key of the finding, and of the incident, that the loop has stopped. */
export const LOOP = "loop";

/** The same for checks that have stopped, on systemd's clock. */
export const CHECKS = "checks";
