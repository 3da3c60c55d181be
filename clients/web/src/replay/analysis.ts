/** Turns the parts of a game's analysis into text and chart points. */
import type { Analysis, Decision, FaultReason } from "pyramid-solitaire-client";
import { cardLabel } from "../cards/names";
import { moveLabel } from "../game/narration";

const STOCK_MOVES: Record<string, string> = { draw: "Drawing", recycle: "Recycling" };

/** The worst first. */
export const mistakesIn = ({ decisions, faults = [] }: Analysis): Decision[] =>
  faults.flatMap((fault) => decisions.find(({ index }) => index === fault) ?? []);

/** Only a certain loss reads as 0%, and only a certain win as 100%. */
export function describeChance(chance: number): string {
  if (chance > 0 && chance < 0.01) return "a slim chance";
  return `${chance === 1 ? 100 : Math.min(Math.round(chance * 100), 99)}%`;
}

/** A move as the subject of a sentence: "Drawing", "6♥ + 7♠". */
export const moveAsSubject = (move: string): string => STOCK_MOVES[move] ?? moveLabel(move);

/** "6♥ + 7♠ used the last Seven that 6♠ could pair with." */
export const describeReason = (move: string, { text }: FaultReason): string =>
  text.replace(/\b[2-9TJQKA][CDHS]\b/g, cardLabel).replace(/^It\b/, moveAsSubject(move));

/** The move, why it hurt, and what was better. */
export const describeFault = (
  { index, move, reason, best_move }: Decision,
  lead = `Move ${index + 1}:`,
): string =>
  `${lead} ${reason ? describeReason(move, reason) : `${moveLabel(move)}.`} ` +
  `${moveAsSubject(best_move)} was better.`;

export const compareChances = ({ move, chance, best_move, best_chance }: Decision): string =>
  `${moveAsSubject(move)} left ${describeChance(chance)}. ` +
  `${moveAsSubject(best_move)} keeps ${describeChance(best_chance)}.`;

/** The chart's points: the number of moves made, and the chance of winning then. */
export function chancePoints(analysis: Analysis, moves: number): [number, number][] {
  const points = analysis.decisions.flatMap(
    ({ index, chance, best_chance }): [number, number][] => [
      [index, best_chance],
      [index + 1, chance],
    ],
  );
  const last = analysis.final_chance ?? 0;
  return [[0, points[0]?.[1] ?? last], ...points, [moves, last]];
}
