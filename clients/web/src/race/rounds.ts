import type { Race } from "pyramid-solitaire-client";
import { races } from "../api/client";

/** Each hop is a whole series, so real chains are far shorter. */
const MOST_HOPS = 40;

/** The races from this code to where its group is now, which is the last of them. */
export async function wayToCurrentRound(code: string): Promise<[Race, ...Race[]]> {
  let race = await races.get(code);
  const way: [Race, ...Race[]] = [race];
  while (way.length < MOST_HOPS) {
    const onward = [race.series.latest_code, race.rematch_code].find(
      (other) => other && way.every((seen) => seen.code !== other),
    );
    if (!onward) break;
    race = await races.get(onward);
    if (race.status === "cancelled" && !race.rematch_code) break;
    way.push(race);
  }
  return way;
}
