import type { Game } from "pyramid-solitaire-client";
import { PLACES } from "pyramid-solitaire-client";
import { passesInWords } from "../game/passes";
import { counted, resultTime } from "../ui/format";

/** A daily's result for a chat. The squares fill by count alone, so they show no card's place. */
export function resultText(
  game: Pick<Game, "date" | "passes" | "cleared" | "moves" | "elapsed_ms">,
): string {
  const { date, passes, cleared, moves, elapsed_ms } = game;
  const rows = [1, 2, 3, 4, 5, 6, 7].map((length) => {
    const below = PLACES - (length * (length + 1)) / 2;
    const taken = Math.max(0, Math.min(length, cleared - below));
    return "🟨".repeat(taken) + "⬛".repeat(length - taken);
  });
  const score = cleared === PLACES ? "Cleared" : `${cleared} of ${PLACES}`;
  return [
    `Pyramid daily ${date}, ${passesInWords(passes)}`,
    ...rows,
    `${score} in ${resultTime(elapsed_ms ?? 0)}, ${counted(moves, "move")}`,
  ].join("\n");
}
