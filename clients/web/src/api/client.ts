/** The page's one client, as this browser's player. */
import { signal } from "@preact/signals";
import { Client } from "pyramid-solitaire-client";
import { at } from "../browser/address";
import { recallPlayer } from "./cookie";
import { forgetToken, rereadToken, setToken, token } from "./token";

export const SERVICE = location.origin + at("");

async function enrol(): Promise<void> {
  // A new guest's cookie would replace that of a player whose storage was wiped.
  await recallPlayer();
  if (token.peek()) return;
  const guest = await client.players.create();
  // Another tab may have got there first, and may already be playing.
  rereadToken();
  if (!token.peek()) setToken(guest.token);
}

const client = new Client(SERVICE, { onNeedPlayer: enrol, onUnknownToken: forgetToken });
token.subscribe((current) => {
  client.token = current;
});

export const { clubs, connection, deals, games, leaderboards, me, players, races, series, tokens } =
  client;
export const serverNow = client.clock.now;

/** The server is not answering. */
export const down = signal(false);
connection.onDown = (value) => {
  down.value = value;
};
