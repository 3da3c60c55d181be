import type { Game } from "pyramid-solitaire-client";

const CAUSES: Record<string, string> = {
  too_quick: "very quick moves",
  too_even: "very evenly timed moves",
};

/** Tells a held game's player why it is held, and what follows from that. */
export function describeHold({ held_reason, race_code }: Game): string {
  const cause = CAUSES[held_reason ?? ""] ?? "unusual timing";
  return [
    `Your result is on hold: an automatic check noticed ${cause}. That’s no mark against you.`,
    race_code && "It keeps its place in this race, and changes no rating.",
    "It joins the leaderboards if this site’s operator releases it.",
  ]
    .filter(Boolean)
    .join(" ");
}
