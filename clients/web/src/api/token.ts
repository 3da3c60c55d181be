import { batch, signal } from "@preact/signals";
import { readStored, writeStored } from "../browser/storage";

/** Holds the token as a plain string. Changing this key or its format would lose every player. */
const KEY = "pyramid.token";

export const token = signal(readStored(KEY));

/** Incremented when this browser's player is replaced or signed out, to remount the pages. */
export const playerChangeCount = signal(0);

/** Incremented when the server unexpectedly rejects this browser's token. */
export const forcedSignOutCount = signal(0);

let signingOut = false;

/** Runs `revoke`, then clears the token. The socket's rejection meanwhile shows no warning. */
export async function signOutWith(revoke: () => Promise<unknown>): Promise<void> {
  signingOut = true;
  try {
    await revoke();
    setToken(null);
  } finally {
    signingOut = false;
  }
}

export function setToken(next: string | null): void {
  writeStored(KEY, next);
  rereadToken();
}

/** Signs in as another player. Unlike a first guest's sign-up, this always remounts the pages. */
export function replacePlayer(next: string): void {
  batch(() => {
    setToken(next);
    playerChangeCount.value++;
  });
}

/** Reloads the token from storage, where another tab may have changed it. */
export function rereadToken(): void {
  const before = token.value;
  token.value = readStored(KEY);
  if (before !== null && before !== token.value) playerChangeCount.value++;
}

/** Call this only when the server has rejected the token, and never for an outage. */
export function dropRejectedToken(rejected: string | null): void {
  if (rejected !== null && readStored(KEY) === rejected) {
    writeStored(KEY, null);
    if (!signingOut) forcedSignOutCount.value++;
  }
  rereadToken();
}
