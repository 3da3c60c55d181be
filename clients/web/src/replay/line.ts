/** The sequences of moves that a replay can step through. */
import type { Replay, Review } from "pyramid-solitaire-client";
import { deal, play, type Table } from "pyramid-solitaire-client";

export interface Line {
  moves: readonly string[];
  /** The table before each move, and after the last. */
  tables: readonly Table[];
}

function lineOf({ deck, passes }: Replay, moves: readonly string[]): Line {
  let table = deal(deck, passes);
  const tables = [table];
  for (const move of moves) {
    table = play(table, move);
    tables.push(table);
  }
  return { moves, tables };
}

const playedMoves = (replay: Replay) => replay.log.map(({ move }) => move);

export const playedLine = (replay: Replay): Line => lineOf(replay, playedMoves(replay));

/** The step at which the winning line branches off from the game as played. */
export const forkOf = (replay: Replay, review: Review): number =>
  review.losing_move ?? replay.log.length;

export function winningLine(replay: Replay, review: Review): Line | null {
  if (!review.solution?.length) return null;
  return lineOf(replay, [
    ...playedMoves(replay).slice(0, forkOf(replay, review)),
    ...review.solution,
  ]);
}
