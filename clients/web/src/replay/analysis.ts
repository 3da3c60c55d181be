/** Turns a game's analysis into text and chart points. */
import type { Analysis, Decision } from "pyramid-solitaire-client";
import { moveLabel } from "../game/narration";
import { pluralize } from "../ui/format";

const MISTAKE_LABELS: Record<string, string> = {
  inaccuracy: "An inaccuracy",
  mistake: "A mistake",
  blunder: "A blunder",
};

export const mistakesIn = ({ decisions }: Analysis): Decision[] =>
  decisions.filter(({ judgement }) => judgement in MISTAKE_LABELS);

export const percent = (chance: number): string => `${Math.round(chance * 100)}%`;

const loss = ({ chance, best_chance }: Decision) => best_chance - chance;

export const worstFirst = (mistakes: Decision[]): Decision[] =>
  mistakes.toSorted((a, b) => loss(b) - loss(a));

export const describeMistake = (mistake: Decision): string =>
  `${MISTAKE_LABELS[mistake.judgement]}: ${moveLabel(mistake.move)} left ${percent(mistake.chance)}. ` +
  `${moveLabel(mistake.best_move)} keeps ${percent(mistake.best_chance)}.`;

export function describeOutcome(analysis: Analysis): string {
  const mistakes = mistakesIn(analysis);
  const mistakeCount = pluralize(mistakes.length, "mistake");
  switch (analysis.outcome) {
    case "won":
      return mistakes.length ? `Won, despite ${mistakeCount}.` : "Won without a mistake.";
    case "unlucky":
      return analysis.accuracy === null
        ? "Unlucky: no choice could have changed it."
        : "Unlucky: no move was wrong, given the cards seen so far.";
    case "misplayed": {
      const move = (worstFirst(mistakes)[0]?.index ?? 0) + 1;
      return mistakes.length > 1
        ? `${mistakeCount}. Move ${move} cost the most.`
        : `Move ${move} was the only mistake.`;
    }
    default:
      return `It could still be won${mistakes.length ? `, after ${mistakeCount}` : ""}.`;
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
