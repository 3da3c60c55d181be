/** The API client that the whole page shares. It uses this browser's token. */
import { signal } from "@preact/signals";
import { Client } from "pyramid-solitaire-client";
import { withSubPath } from "../browser/address";
import { restoreTokenFromCookie } from "./cookie";
import { dropRejectedToken, rereadToken, setToken, token } from "./token";

export const SERVICE_URL = location.origin + withSubPath("");

export async function signUpGuest(): Promise<void> {
  // Try the cookie first: a new guest would overwrite that of a player whose storage was wiped.
  await restoreTokenFromCookie();
  if (token.peek()) return;
  const guest = await client.players.create();
  // Another tab may have signed up meanwhile, and may already be playing.
  rereadToken();
  if (!token.peek()) setToken(guest.token);
}

const client = new Client(SERVICE_URL, {
  onNeedPlayer: signUpGuest,
  onUnknownToken: dropRejectedToken,
});
token.subscribe((current) => {
  client.token = current;
});

export const {
  appRequests,
  clubs,
  connection,
  deals,
  games,
  leaderboards,
  me,
  passkeys,
  players,
  races,
  series,
  tokens,
} = client;
export const serverNow = client.clock.now;

/** True while the server is not answering. */
export const serverDown = signal(false);
connection.onDown = (value) => {
  serverDown.value = value;
};
