/** The operator's token. It is stored apart from the player's, and the console uses no other. */
import { signal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import { AdminClient, Refusal } from "pyramid-solitaire-client";
import { SERVICE_URL } from "../api/client";
import { readStored, writeStored } from "../browser/storage";
import { type Load, useLoad } from "../ui/useLoad";

const KEY = "pyramid.operator";

export const admin = new AdminClient(SERVICE_URL, readStored(KEY));
export const signedIn = signal(admin.token !== null);
const changeCount = signal(0);

function takeStoredToken(): void {
  admin.token = readStored(KEY);
  signedIn.value = admin.token !== null;
}
addEventListener("storage", takeStoredToken);

function storeToken(token: string | null): void {
  writeStored(KEY, token);
  takeStoredToken();
}

/** Runs a request, and signs out if the server says that its token was revoked. */
async function withToken<T>(request: () => Promise<T>): Promise<T> {
  const sent = admin.token;
  try {
    return await request();
  } catch (error) {
    const revoked = error instanceof Refusal && error.code === "unauthorized";
    if (revoked && sent === readStored(KEY)) storeToken(null);
    throw error;
  }
}

export async function signIn(link: string): Promise<void> {
  await admin.signIn(link);
  storeToken(admin.token);
}

export async function signOut(): Promise<void> {
  await withToken(admin.signOut);
  storeToken(null);
}

/** Makes a change, after which everything on screen is read again. */
export async function change<T>(request: () => Promise<T>): Promise<T> {
  const result = await withToken(request);
  changeCount.value++;
  return result;
}

/** Like `useLoad`, and reloads after each `change`. */
export function useAdminLoad<T>(request: () => Promise<T>, inputs: readonly unknown[]): Load<T> {
  const load = useLoad(() => withToken(request), inputs);
  const count = changeCount.value;
  const countAtStart = useRef(count);
  useEffect(() => {
    if (count !== countAtStart.current) load.reload();
  }, [count]);
  return load;
}
