/** Turns a game's analysis into text and chart points. */
import type { Analysis, Decision } from "pyramid-solitaire-client";
import { moveLabel } from "../game/narration";
import { pluralize } from "../ui/format";

const ERROR_LABELS: Record<string, string> = {
  inaccuracy: "An inaccuracy",
  mistake: "A mistake",
  blunder: "A blunder",
};

export const errorsIn = ({ decisions }: Analysis): Decision[] =>
  decisions.filter(({ judgement }) => judgement in ERROR_LABELS);

export const percent = (chance: number): string => `${Math.round(chance * 100)}%`;

const loss = ({ chance, best_chance }: Decision) => best_chance - chance;

export const worstFirst = (errors: Decision[]): Decision[] =>
  errors.toSorted((a, b) => loss(b) - loss(a));

export const describePlayError = (error: Decision): string =>
  `${ERROR_LABELS[error.judgement]}: ${moveLabel(error.move)} left ${percent(error.chance)}. ` +
  `${moveLabel(error.best_move)} keeps ${percent(error.best_chance)}.`;

export function describeOutcome(analysis: Analysis): string {
  const errors = errorsIn(analysis);
  const errorCount = pluralize(errors.length, "slip");
  switch (analysis.outcome) {
    case "won":
      return errors.length ? `Won, in spite of ${errorCount}.` : "Won without a slip.";
    case "unlucky":
      return analysis.accuracy === null
        ? "Unlucky: no choice could have changed it."
        : "Unlucky: no move was wrong, on the cards that had been seen.";
    case "misplayed": {
      const move = (worstFirst(errors)[0]?.index ?? 0) + 1;
      return errors.length > 1
        ? `${errorCount}. Move ${move} cost the most.`
        : `Move ${move} was the one slip.`;
    }
    default:
      return `It could still be won${errors.length ? `, after ${errorCount}` : ""}.`;
  }
}

/** The chart's points: the number of moves made, and the chance of winning then. */
export function chancePoints({ decisions, outcome }: Analysis, moves: number): [number, number][] {
  const points = decisions.flatMap(({ index, chance, best_chance }): [number, number][] => [
    [index, best_chance],
    [index + 1, chance],
  ]);
  const last = outcome === "won" ? 1 : outcome === "unfinished" ? (points.at(-1)?.[1] ?? 0) : 0;
  return [[0, points[0]?.[1] ?? last], ...points, [moves, last]];
}
