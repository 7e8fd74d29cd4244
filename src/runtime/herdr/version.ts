/** Older servers type a prompt into an approval dialog. */
export const OLDEST = "0.8.2";
