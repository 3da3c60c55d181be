import type { Race } from "pyramid-solitaire-client";
import { races } from "../api/client";

/** The race with this code, then its series' latest round, then its room's current race. */
export async function fetchRoundsToCurrent(code: string): Promise<[Race, ...Race[]]> {
  const race = await races.get(code);
  const laterCodes = new Set([race.series.latest_code, race.current_code]);
  laterCodes.delete(race.code);
  return [race, ...(await Promise.all([...laterCodes].map((later) => races.get(later))))];
}
