/** Races that need no friend. Each answers the address that shows it. */

import type { NewQuickRace, NewRace } from "pyramid-solitaire-client";
import { races } from "../../api/client";

export const NO_GHOST = "That ghost can’t be raced, but here is its deal.";

export async function raceAtOnce(wish: NewRace): Promise<string> {
  const { code } = await races.create({ ...wish, format: "party" });
  await races.act(code, "start");
  return `/race/${code}`;
}

export const raceGhosts = (ghosts: string[]): Promise<string> => raceAtOnce({ ghosts });

export const quickRace = async (wish: NewQuickRace): Promise<string> =>
  `/race/${(await races.quick(wish)).code}`;
