/** What the player knows beyond a game's snapshot: the stock seen so far, and the undo history. */
import {
  type Game,
  playUnchecked,
  type Step,
  shuffle,
  stepOf,
  type Table,
  tableOf,
  takeBack,
} from "pyramid-solitaire-client";

export interface KnownCards {
  table: Table;
  /** The moves that can be undone locally, oldest first. Only those that this device saw. */
  past: Step[];
}

/** An undo with no local history changes nothing, since only the server knows its result. */
export function applyMove(known: KnownCards, move: string): KnownCards {
  const { table, past } = known;
  if (move !== "undo")
    return { table: playUnchecked(table, move), past: [...past, stepOf(table, move)] };
  const last = past.at(-1);
  return last ? { table: takeBack(table, last), past: past.slice(0, -1) } : known;
}

const takeLast = <T>(cards: readonly T[], count: number) => cards.slice(cards.length - count);

export function knownFromSnapshot(game: Game): KnownCards {
  const table = tableOf(game);
  if (game.seed && game.pass_number === 1) table.stock = takeLast(shuffle(game.seed), game.stock);
  return { table, past: [] };
}

const matchesSnapshot = (table: Table, game: Game) =>
  table.passNumber === game.pass_number &&
  table.stock.length === game.stock &&
  table.waste.length === game.waste.length &&
  table.waste.every((card, index) => card === null || card === game.waste[index]) &&
  table.pyramid.every((card, place) => card === game.pyramid[place]);

/** Combines what was known with a new snapshot, which our own `moves` should have produced. */
export function mergeSnapshot(known: KnownCards, moves: readonly string[], game: Game): KnownCards {
  const { table, past } = moves.reduce(applyMove, known);
  if (matchesSnapshot(table, game)) return { table: { ...table, waste: game.waste }, past };
  // The game was played elsewhere. In the same pass and without undo, the stock only got shorter.
  const fresh = knownFromSnapshot(game);
  const { stock, passNumber } = known.table;
  if (!game.assisted && passNumber === game.pass_number && passNumber > 1)
    fresh.table.stock = takeLast(stock, game.stock);
  return fresh;
}
