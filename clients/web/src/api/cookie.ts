/** The server's cookie, which outlives what Safari deletes of a page's storage. */
import { unreachable } from "pyramid-solitaire-client";
import { at } from "../browser/address";
import { rereadToken, setToken, token } from "./token";

const TIMEOUT_MS = 10_000;

async function ask(action: string, bearer?: string): Promise<{ token?: string | null }> {
  const response = await fetch(at(`/device/${action}`), {
    method: "POST",
    headers: {
      "X-Page-Origin": location.origin,
      ...(bearer && { Authorization: `Bearer ${bearer}` }),
    },
    // Under the page's own policy, `no-referrer`, a browser may send no `Origin`.
    referrerPolicy: "origin",
    signal: AbortSignal.timeout(TIMEOUT_MS),
  }).catch(() => null);
  if (!response || response.status === 429 || response.status >= 500) throw unreachable();
  // A proxy that does not pass these routes on leaves everything else working.
  return response.json().catch(() => ({}));
}

let recalled: Promise<void> | undefined;

/** Takes the token back, if there is none here. Once the server has answered, it asks no more. */
export function recallPlayer(): Promise<void> {
  recalled ??= ask("recall").then(
    (answer) => {
      rereadToken();
      if (answer.token && !token.peek()) setToken(answer.token);
    },
    (error) => {
      recalled = undefined;
      throw error;
    },
  );
  return recalled;
}

/** Sets the cookie on each visit, and for each new token. */
export function keepCookie(): void {
  token.subscribe((current) => current && ask("keep", current).catch(() => {}));
}

export const forgetCookie = () => ask("forget");
