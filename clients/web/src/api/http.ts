import { at } from "../browser/address";
import { setClock } from "./clock";
import { Refusal } from "./refusal";
import { forgetToken, rereadToken, setToken, token } from "./token";
import type { Registration } from "./types";

type Method = "GET" | "POST" | "PUT" | "PATCH" | "DELETE";

const TIMEOUT_MS = 30_000;
/** The header is coarse, but it is all that a page without a socket has, outside a race. */
const DATE_HEADER_LAG_MS = 5000;

/** One request, with exactly this token. */
export async function send<T>(
  bearer: string | null,
  method: Method,
  path: string,
  body?: object,
): Promise<T> {
  const sentAt = Date.now();
  let response: Response;
  let answer: unknown;
  try {
    response = await fetch(at(`/api/v1${path}`), {
      method,
      headers: bearer ? { Authorization: `Bearer ${bearer}` } : {},
      body: body && JSON.stringify(body),
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    answer = response.status === 204 ? null : await response.json();
  } catch {
    // A proxy's own error page ends up here too: it is not JSON.
    throw new Refusal({ code: "unreachable", status: 0, detail: "The server can’t be reached." });
  }
  const date = response.headers.get("Date");
  const exact = (answer as { server_time?: string } | null)?.server_time;
  if (exact) setClock(exact, sentAt, Date.now());
  else if (date) setClock(date, sentAt - DATE_HEADER_LAG_MS, Date.now());
  if (response.ok) return answer as T;
  const { status } = response;
  const unexplained = { code: "unknown", status, detail: `The server answered ${status}.` };
  throw new Refusal({ ...unexplained, ...(answer as object) });
}

const unknownToken = (error: unknown) => error instanceof Refusal && error.code === "unauthorized";

/** A request as this browser's player if there is one, and as nobody otherwise. */
export async function request<T>(method: Method, path: string, body?: object): Promise<T> {
  const bearer = token.peek();
  try {
    return await send<T>(bearer, method, path, body);
  } catch (error) {
    if (unknownToken(error)) forgetToken(bearer);
    throw error;
  }
}

let registering: Promise<void> | null = null;

async function register(): Promise<void> {
  const guest = await send<Registration>(null, "POST", "/players");
  // Another tab may have got there first, and may already be playing.
  rereadToken();
  if (!token.peek()) setToken(guest.token);
}

/** A request that needs a player: a guest is made on first need. */
export async function requestAsGuest<T>(method: Method, path: string, body?: object): Promise<T> {
  if (!token.peek()) {
    registering ??= register().finally(() => {
      registering = null;
    });
    await registering;
  }
  return request<T>(method, path, body);
}
