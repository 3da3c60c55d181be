/** Sounds and vibrates once for each race that starts, unless this page's own request started it. */
import type { Race } from "pyramid-solitaire-client";
import { hasInteracted, playFeedback } from "../browser/feedback";

const knownStarts = new Set<string>();
let ownRequest: Promise<unknown> | undefined;

/** Wraps a request that the player made with a tap, and that may start a race. */
export function mayStartRace(request: Promise<Race>): Promise<Race> {
  ownRequest = request.then(
    ({ code, starts_at }) => starts_at && knownStarts.add(code),
    () => null,
  );
  return request;
}

export async function signalStart(code: string): Promise<void> {
  await ownRequest; // The push can arrive before the response.
  if (knownStarts.has(code)) return;
  knownStarts.add(code);
  if (hasInteracted.peek()) playFeedback("start");
}
