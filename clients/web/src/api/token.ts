import { signal } from "@preact/signals";
import { readStored, writeStored } from "../browser/storage";

/** The bare token, as the server issued it. Players are lost if this key or its format changes. */
const KEY = "pyramid.token";

export const token = signal(readStored(KEY));

/** Rises whenever this browser stops being the player it was, so that pages start afresh. */
export const playerChanges = signal(0);

/** Rises when the server turns this browser's token down. */
export const signOuts = signal(0);

let leaving = false;

/** Ends this device's token on purpose. Its socket may hear of that before `end` is answered. */
export async function leave(end: () => Promise<unknown>): Promise<void> {
  leaving = true;
  try {
    await end();
    setToken(null);
  } finally {
    leaving = false;
  }
}

export function setToken(next: string | null): void {
  writeStored(KEY, next);
  rereadToken();
}

/** Takes over whatever another tab has stored. */
export function rereadToken(): void {
  const before = token.value;
  token.value = readStored(KEY);
  if (before !== null && before !== token.value) playerChanges.value++;
}

/** Only for a token that the server itself has called unknown: an outage never gets here. */
export function forgetToken(refused: string | null): void {
  if (refused !== null && readStored(KEY) === refused) {
    writeStored(KEY, null);
    if (!leaving) signOuts.value++;
  }
  rereadToken();
}
