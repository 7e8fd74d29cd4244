import { codeOf, withRetries } from "../../src/monitor-api.ts";

const LIMIT_SECONDS = 10;
/** Healthchecks drops what exceeds five pings a minute. */
const RETRY_AFTER = [500, 2000];

/** Gives the reason if the ping was not taken. No reason quotes an error or an answer, which may repeat the URL. */
export async function ping(url: URL, body: string, receipt: string): Promise<string | undefined> {
  const failure = await withRetries(
    () => attempt(url, body, receipt),
    ({ value }, retries) => (value?.passing ? RETRY_AFTER[retries] : undefined),
  );
  return failure?.why;
}

async function attempt(
  url: URL,
  body: string,
  receipt: string,
): Promise<{ why: string; passing: boolean } | undefined> {
  try {
    const signal = AbortSignal.timeout(LIMIT_SECONDS * 1000);
    const response = await fetch(url, { method: "POST", body, redirect: "manual", signal });
    const said = (await response.text()).trim();
    const { ok, status } = response;
    if (!ok) return { why: `the service answered ${status}`, passing: status >= 500 || status === 408 };
    // Healthchecks answers so when a URL with `?create=1` has made its check.
    if (status === 201 && said === "Created") return undefined;
    // An unknown check can get a 200 too, and so can a proxy's login page.
    if (receipt === "" || said === receipt) return undefined;
    const known = /^OK \((not found|rate limited)\)$/.exec(said)?.[0];
    return { why: `the service answered ${known ? `"${known}"` : `${status} without "${receipt}"`}`, passing: false };
  } catch (error) {
    const timedOut = error instanceof Error && error.name === "TimeoutError";
    const code = (error instanceof Error && codeOf(error.cause)) || "the connection failed";
    return { why: timedOut ? `no answer in ${LIMIT_SECONDS} s` : code, passing: true };
  }
}
