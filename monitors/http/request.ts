import { get as getHttp, type IncomingMessage } from "node:http";
import { get as getHttps } from "node:https";
import { TLSSocket } from "node:tls";
import { codeOf, SECOND } from "../../src/monitor-api.ts";
import { parse } from "./address.ts";
import type { Target } from "./options.ts";

export interface Answer {
  /** Why the target counts as down. It quotes nothing of the URL or the response. */
  failure?: string;
  /** When the first of the certificates on the way expires. */
  expiresAt?: number;
}

const MAX_REDIRECTS = 5;
const MAX_BODY = 1 << 20;
const MAX_HEADERS = 256 << 10;
const REDIRECTS = [301, 302, 303, 307, 308];
const CAUSES: Record<string, string> = {
  ECONNREFUSED: "the connection was refused",
  ECONNRESET: "the connection was cut",
  ENOTFOUND: "the host name does not resolve",
  EAI_AGAIN: "the host name could not be looked up",
  HPE_HEADER_OVERFLOW: "its headers are over the limit of 256 KiB",
  CERT_HAS_EXPIRED: "the certificate has expired",
  ERR_TLS_CERT_ALTNAME_INVALID: "the certificate is for another name",
  DEPTH_ZERO_SELF_SIGNED_CERT: "the certificate is self-signed",
  UNABLE_TO_VERIFY_LEAF_SIGNATURE: "the certificate is not from a trusted authority",
};

export async function request(first: URL, target: Target, seconds: number, ca?: string[]): Promise<Answer> {
  const signal = AbortSignal.timeout(Math.ceil(seconds * SECOND));
  const follows = !REDIRECTS.includes(target.status ?? 0);
  let expiresAt: number | undefined;
  try {
    for (let url = first, hops = 0; hops <= MAX_REDIRECTS; hops++) {
      const response = await get(url, signal, ca);
      try {
        if (response.socket instanceof TLSSocket) {
          expiresAt = Math.min(expiresAt ?? Infinity, Date.parse(response.socket.getPeerCertificate().valid_to));
        }
        const { location } = response.headers;
        const next = follows && location && REDIRECTS.includes(response.statusCode ?? 0) && parse(location, url);
        if (!next) return { failure: await judge(response, target), expiresAt };
        if (next.origin === url.origin) Object.assign(next, { username: url.username, password: url.password });
        url = next;
      } finally {
        response.destroy();
      }
    }
    return { failure: `more than ${MAX_REDIRECTS} redirects`, expiresAt };
  } catch (error) {
    const code = codeOf(error) ?? "unknown error";
    const failure = signal.aborted ? `no answer within ${seconds} s` : (CAUSES[code] ?? `the request failed (${code})`);
    return { failure, expiresAt };
  }
}

function get(url: URL, signal: AbortSignal, ca?: string[]): Promise<IncomingMessage> {
  // A connection of its own, because a resumed TLS session shows no certificate.
  const options = { signal, ca, agent: false, maxHeaderSize: MAX_HEADERS, headers: { "user-agent": "opsbot-core" } };
  return new Promise((resolve, reject) => {
    // Node gives a 101 only as an upgrade. Unheard, that closes the request with neither an answer nor an error.
    (url.protocol === "https:" ? getHttps : getHttp)(url, options, resolve)
      .on("upgrade", resolve)
      .on("error", reject)
      .on("close", () => reject(Object.assign(new Error("closed"), { code: "ECONNRESET" })));
  });
}

async function judge(response: IncomingMessage, { status, text }: Target): Promise<string | undefined> {
  const got = response.statusCode ?? 0;
  if (status ? got !== status : got < 200 || got > 299) return `status ${got}, expected ${status ?? "2xx"}`;
  if (!text) return undefined;
  let body = "";
  for await (const chunk of response.setEncoding("utf8")) {
    const from = body.length - text.length;
    body += String(chunk);
    if (body.includes(text, from)) return undefined;
    if (body.length > MAX_BODY) break;
  }
  return `the body lacks ${JSON.stringify(text)}`;
}
