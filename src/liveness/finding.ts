/** Something that the operator must hear of, in words for a phone. */
export interface Finding {
  /** What is in trouble. */
  key: string;
  title: string;
  /** One word for scripts, and the same for people. */
  cause: string;
  detail: string;
  since: number;
  tried?: string;
  advice: string;
}

export const LOOP = "loop";
