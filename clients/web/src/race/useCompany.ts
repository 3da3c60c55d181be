import type { Player } from "pyramid-solitaire-client";
import { me, players } from "../api/client";
import { token } from "../api/token";
import { useFresh } from "../ui/useFresh";

const REFRESH_MS = 15_000;

async function company(): Promise<Player[]> {
  const [friends, bots] = await Promise.all([
    token.peek() ? me.friends({ online: true, limit: 12 }) : null,
    players.botsOnline({ limit: 8 }),
  ]);
  const all = [...(friends?.items.map(({ player }) => player) ?? []), ...bots.items];
  return all.filter(({ id }, at) => all.findIndex((other) => other.id === id) === at);
}

/** The friends and bots who are online. */
export const useCompany = (): Player[] => useFresh(company, [], REFRESH_MS) ?? [];
