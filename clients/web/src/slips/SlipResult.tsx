import { useEffect, useRef } from "preact/hooks";
import type { Slip, SlipChoice } from "pyramid-solitaire-client";
import { describeChance, describeReason, moveAsSubject } from "../replay/analysis";
import { useTapGuard } from "../ui/useTapGuard";

function headline(slip: Slip, { move, comparison, reason }: SlipChoice): string {
  if (move === slip.move) return "The same slip again.";
  if (comparison === "better") return reason ? "Better, but not the best." : "Better!";
  return comparison === "worse" ? "Worse than in the game." : "About as good as in the game.";
}

const odds = ({ move, chance }: SlipChoice, verb: string) =>
  `${moveAsSubject(move)} ${verb} ${describeChance(chance)}.`;

interface Props {
  slip: Slip;
  choice: SlipChoice;
  onNext(): void;
}

/** How the answer compares with the move in the game, and why. */
export function SlipResult({ slip, choice, onNext }: Props) {
  const ready = useTapGuard();
  const result = useRef<HTMLDivElement>(null);
  // The card that had the focus is no longer a button.
  useEffect(() => result.current?.focus(), []);
  const byMove = (wanted: string) => slip.choices.find(({ move }) => move === wanted) ?? choice;
  const made = byMove(slip.move);
  const faulty = choice.reason ? choice : made;
  const other = choice === made || choice.reason ? byMove(slip.best_move) : made;
  return (
    <>
      <div ref={result} class="slip-result" tabIndex={-1}>
        <h2 class={choice.comparison === "better" ? "good" : ""}>{headline(slip, choice)}</h2>
        {faulty.reason && (
          <p>
            {faulty !== choice && "In the game: "}
            {describeReason(faulty.move, faulty.reason)}
          </p>
        )}
        <p class="muted">
          Chance to win: {odds(choice, "leaves")} {odds(other, other === made ? "left" : "keeps")}
        </p>
      </div>
      <button
        type="button"
        class="button primary"
        aria-disabled={!ready}
        onClick={() => ready && onNext()}
      >
        Next
      </button>
    </>
  );
}
