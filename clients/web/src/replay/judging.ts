/** An analysis in words, and as a curve. */
import type { Analysis, Decision } from "pyramid-solitaire-client";
import { moveLabel } from "../game/narration";
import { counted } from "../ui/format";

const FAULTS: Record<string, string> = {
  inaccuracy: "An inaccuracy",
  mistake: "A mistake",
  blunder: "A blunder",
};

export const faultsIn = ({ decisions }: Analysis): Decision[] =>
  decisions.filter(({ judgement }) => judgement in FAULTS);

export const percent = (chance: number): string => `${Math.round(chance * 100)}%`;

const loss = ({ chance, best_chance }: Decision) => best_chance - chance;

export const worstFirst = (faults: Decision[]): Decision[] =>
  faults.toSorted((one, other) => loss(other) - loss(one));

export const faultInWords = (fault: Decision): string =>
  `${FAULTS[fault.judgement]}: ${moveLabel(fault.move)} left ${percent(fault.chance)}. ` +
  `${moveLabel(fault.best_move)} keeps ${percent(fault.best_chance)}.`;

export function outcomeInWords(analysis: Analysis): string {
  const faults = faultsIn(analysis);
  const slips = counted(faults.length, "slip");
  switch (analysis.outcome) {
    case "won":
      return faults.length ? `Won, in spite of ${slips}.` : "Won without a slip.";
    case "unlucky":
      return analysis.accuracy === null
        ? "Unlucky: no choice could have changed it."
        : "Unlucky: no move was wrong, on the cards that had been seen.";
    case "misplayed": {
      const move = (worstFirst(faults)[0]?.index ?? 0) + 1;
      return faults.length > 1
        ? `${slips}. Move ${move} cost the most.`
        : `Move ${move} was the one slip.`;
    }
    default:
      return `It could still be won${faults.length ? `, after ${slips}` : ""}.`;
  }
}

/** Points of the curve: the number of moves made, and the chance then. */
export function chancesOf({ decisions, outcome }: Analysis, moves: number): [number, number][] {
  const points = decisions.flatMap(({ index, chance, best_chance }): [number, number][] => [
    [index, best_chance],
    [index + 1, chance],
  ]);
  const last = outcome === "won" ? 1 : outcome === "unfinished" ? (points.at(-1)?.[1] ?? 0) : 0;
  return [[0, points[0]?.[1] ?? last], ...points, [moves, last]];
}
