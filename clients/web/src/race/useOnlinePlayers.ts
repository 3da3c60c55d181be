import type { Player } from "pyramid-solitaire-client";
import { me, players } from "../api/client";
import { token } from "../api/token";
import { useLatest } from "../ui/useLatest";

const REFRESH_MS = 15_000;

async function fetchOnlinePlayers(): Promise<Player[]> {
  const [friends, bots] = await Promise.all([
    token.peek() ? me.friends({ online: true, limit: 12 }) : null,
    players.botsOnline({ limit: 8 }),
  ]);
  const all = [...(friends?.items.map(({ player }) => player) ?? []), ...bots.items];
  return all.filter(({ id }, index) => all.findIndex((other) => other.id === id) === index);
}

/** The friends and bots who are online. */
export const useOnlinePlayers = (): Player[] => useLatest(fetchOnlinePlayers, [], REFRESH_MS) ?? [];
