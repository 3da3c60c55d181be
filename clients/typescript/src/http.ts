import type { ServerClock } from "./clock.js";
import { Refusal, unreachable } from "./refusal.js";

export type Method = "GET" | "POST" | "PUT" | "PATCH" | "DELETE";

const FILES = /^(text\/csv|image\/png)/;
const TIMEOUT_MS = 30_000;
/** The header is coarse, but it is all that a client without a socket has, outside a race. */
const DATE_HEADER_LAG_MS = 5000;

/** One request, with exactly this token. Every failure is a `Refusal`. */
export async function send<T>(
  clock: ServerClock,
  bearer: string | null,
  method: Method,
  url: string,
  body?: object,
): Promise<T> {
  const sentAt = Date.now();
  let response: Response;
  let answer: unknown;
  try {
    response = await fetch(url, {
      method,
      headers: bearer ? { Authorization: `Bearer ${encodeURIComponent(bearer.trim())}` } : {},
      body: body && JSON.stringify(body),
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    const isFile = response.ok && FILES.test(response.headers.get("Content-Type") ?? "");
    answer = response.status === 204 ? null : await (isFile ? response.blob() : response.json());
  } catch {
    // A proxy's own error page ends up here too: it is not JSON.
    throw unreachable();
  }
  const date = response.headers.get("Date");
  const exact = (answer as { server_time?: string } | null)?.server_time;
  if (exact) clock.set(exact, sentAt, Date.now());
  else if (date) clock.set(date, sentAt - DATE_HEADER_LAG_MS, Date.now());
  if (response.ok) return answer as T;
  const { status } = response;
  const unexplained = { code: "unknown", status, detail: `The server answered ${status}.` };
  throw new Refusal({ ...unexplained, ...(answer as object) });
}
