/** What a player knows of a game beyond its snapshot: the stock they have seen, and the way back. */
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

export interface Known {
  table: Table;
  /** The latest moves that stand, as far as this device saw them made. */
  past: Step[];
}

/** An undo that reaches beyond the known past changes nothing here: only the server knows it. */
export function after(known: Known, move: string): Known {
  const { table, past } = known;
  if (move !== "undo")
    return { table: playUnchecked(table, move), past: [...past, stepOf(table, move)] };
  const last = past.at(-1);
  return last ? { table: takeBack(table, last), past: past.slice(0, -1) } : known;
}

const lastOf = <T>(cards: readonly T[], count: number) => cards.slice(cards.length - count);

export function firstLook(game: Game): Known {
  const table = tableOf(game);
  if (game.seed && game.pass_number === 1) table.stock = lastOf(shuffle(game.seed), game.stock);
  return { table, past: [] };
}

const fits = (table: Table, game: Game) =>
  table.passNumber === game.pass_number &&
  table.stock.length === game.stock &&
  table.waste.length === game.waste.length &&
  table.waste.every((card, at) => card === null || card === game.waste[at]) &&
  table.pyramid.every((card, place) => card === game.pyramid[place]);

/** What is known once a snapshot has come, which these moves of our own should have led to. */
export function learn(known: Known, moves: readonly string[], game: Game): Known {
  const { table, past } = moves.reduce(after, known);
  if (fits(table, game)) return { table: { ...table, waste: game.waste }, past };
  // It was played elsewhere. Within a pass, and with no undo, the stock only loses its top.
  const fresh = firstLook(game);
  const { stock, passNumber } = known.table;
  if (!game.assisted && passNumber === game.pass_number && passNumber > 1)
    fresh.table.stock = lastOf(stock, game.stock);
  return fresh;
}
