import type { Replay, Review } from "../api/types";
import { moveLabel } from "../game/narration";
import { passesInWords } from "../game/passes";
import { inWords } from "../ui/Failure";
import type { Load } from "../ui/useLoad";

function verdictOn(replay: Replay, { verdict, losing_move, solution }: Review): string {
  if (verdict === "unwinnable")
    return `Nobody could clear this deal with ${passesInWords(replay.passes)}.`;
  if (losing_move !== null) {
    return `Move ${losing_move + 1} (${moveLabel(replay.log[losing_move]?.move ?? "")}) lost the game.`;
  }
  return solution ? "No mistakes: it could still be won." : "The solver couldn’t settle this one.";
}

/** The solver's word on a lost game. */
export function Verdict({ replay, review }: { replay: Replay; review: Load<Review | null> }) {
  let words = "The solver is going over the game…";
  if (review.value) words = verdictOn(replay, review.value);
  if (review.error) words = inWords(review.error);
  return (
    <p class="verdict" role="status">
      {words}
    </p>
  );
}
