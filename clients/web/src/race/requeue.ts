import type { Race, Refusal } from "pyramid-solitaire-client";
import { races } from "../api/client";

/**
 * Handles a refused rematch. A quick race's rematch is locked to a player who has blocked someone
 * in it, or is blocked by them. Neither is told so: the player gets a new quick race instead.
 */
export const orNewQuickRace =
  (code: string) =>
  async (refusal: Refusal): Promise<Race> => {
    const race = refusal.code === "race_locked" ? await races.get(code) : null;
    if (race?.format !== "quick") throw refusal;
    const opponents = race.opponents === "people" ? "people" : "any";
    return races.quick({ passes: race.passes, opponents });
  };
