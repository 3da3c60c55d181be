import type { Game } from "pyramid-solitaire-client";
import { PLACES } from "pyramid-solitaire-client";
import { describePasses } from "../game/passes";
import { pluralize, resultTime } from "../ui/format";

/** A daily's result to share. The squares show only a count, so they reveal nothing of the deal. */
export function resultText(
  game: Pick<Game, "date" | "passes" | "cleared" | "moves" | "elapsed_ms">,
): string {
  const { date, passes, cleared, moves, elapsed_ms } = game;
  const rows = [1, 2, 3, 4, 5, 6, 7].map((length) => {
    const cardsBelow = PLACES - (length * (length + 1)) / 2;
    const taken = Math.max(0, Math.min(length, cleared - cardsBelow));
    return "🟨".repeat(taken) + "⬛".repeat(length - taken);
  });
  const score = cleared === PLACES ? "Cleared" : `${cleared} of ${PLACES}`;
  return [
    `Pyramid daily ${date}, ${describePasses(passes)}`,
    ...rows,
    `${score} in ${resultTime(elapsed_ms ?? 0)}, ${pluralize(moves, "move")}`,
  ].join("\n");
}
