import type { Race } from "pyramid-solitaire-client";
import { races } from "../api/client";

/** Each hop is one request, so this keeps a very old link within the rate limit. */
const MAX_HOPS = 400;

/** Follows rematches from `code`, and returns the races on the way. The last is the current one. */
export async function fetchRoundsToCurrent(code: string): Promise<[Race, ...Race[]]> {
  let race = await races.get(code);
  const rounds: [Race, ...Race[]] = [race];
  while (rounds.length < MAX_HOPS) {
    const nextCode = [race.series.latest_code, race.rematch_code].find(
      (other) => other && rounds.every((seen) => seen.code !== other),
    );
    if (!nextCode) break;
    race = await races.get(nextCode);
    if (race.status === "cancelled" && !race.rematch_code) break;
    rounds.push(race);
  }
  return rounds;
}
