import { botsOnline, me } from "../api/routes";
import { token } from "../api/token";
import type { Player } from "../api/types";
import { useFresh } from "../ui/useFresh";

const REFRESH_MS = 15_000;

async function company(): Promise<Player[]> {
  const [friends, bots] = await Promise.all([
    token.peek() ? me.friends({ online: true, limit: 12 }) : null,
    botsOnline(),
  ]);
  const all = [...(friends?.items.map(({ player }) => player) ?? []), ...bots.items];
  return all.filter(({ id }, at) => all.findIndex((other) => other.id === id) === at);
}

/** The friends and bots who are online. */
export const useCompany = (): Player[] => useFresh(company, [], REFRESH_MS) ?? [];
