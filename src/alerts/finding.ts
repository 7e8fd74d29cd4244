/** Something that the operator must hear of if it lasts, in words for a phone. */
export interface Finding {
  /** What is in trouble. */
  key: string;
  title: string;
  /** One word for scripts. */
  cause: string;
  /** The same for people. */
  detail: string;
  tried?: string;
  advice: string;
  /** How long it must last before it is told. */
  patience: number;
  /** What the patience counts from, where that is known. Otherwise it counts from the first sight. */
  beganAt?: number;
  /** What the message gives as its start, where that is earlier still. */
  since?: number;
  /** Set when the advice is to wait: by then it should be over. */
  healsBy?: number;
  /** Set when whatever might have healed it has been given up. */
  hopeless?: boolean;
}

export const LOOP = "loop";
