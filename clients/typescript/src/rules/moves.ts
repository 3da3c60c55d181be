/** Legal moves and their effects. Moves use the API's notation. */
import { type Card, KING, rankOf } from "./cards.js";
import {
  cardAt,
  cardsLeft,
  freePlaces,
  hasPassLeft,
  playableSpots,
  type Spot,
  type Table,
} from "./table.js";

/** A move and the spots that its cards came from, which is enough to undo it. */
export type Step = [move: string, ...from: Spot[]];

export class IllegalMove extends Error {
  /** `reason` is the same code that the server would give. */
  constructor(
    readonly move: string,
    readonly reason: string,
  ) {
    super(`${move} is not a legal move: ${reason}`);
  }
}

/** The move that a tap on the stock makes, or null if there is none. */
export function stockMove(table: Table): "draw" | "recycle" | null {
  if (table.stock.length) return "draw";
  return table.waste.length && hasPassLeft(table) ? "recycle" : null;
}

/** The move that removes the cards at these spots. */
export const removal = (table: Table, ...spots: Spot[]): string =>
  spots
    .map((spot) => cardAt(table, spot) ?? "")
    .sort((a, b) => rankOf(a) - rankOf(b))
    .join("+");

export function spotsOf(table: Table, move: string): Spot[] {
  if (move === "draw" || move === "recycle") return ["stock"];
  const cards = move.split("+");
  return playableSpots(table).filter((spot) => cards.includes(cardAt(table, spot) ?? ""));
}

/** The legal moves, in the same order as a game's `legal_moves`. */
export function legalMoves(table: Table): string[] {
  if (!cardsLeft(table)) return [];
  const cards = playableSpots(table).map((spot) => cardAt(table, spot) ?? "");
  const removals = cards.filter((card) => rankOf(card) === KING);
  for (const low of cards.filter((card) => rankOf(card) < KING / 2)) {
    const wanted = KING - rankOf(low);
    for (const high of cards) if (rankOf(high) === wanted) removals.push(`${low}+${high}`);
  }
  return removals.sort().concat(stockMove(table) ?? []);
}

/** Whether no pyramid card can be removed any more. False if that depends on an unseen card. */
export function isStuck(table: Table): boolean {
  const { stock, waste } = table;
  const free = freePlaces(table).map((place) => rankOf(table.pyramid[place] ?? ""));
  // In the last pass, a buried waste card is reachable only if the cards above it are Kings.
  const top = waste.findLastIndex((card) => rankOf(card ?? "A") !== KING);
  const reachable = [...waste.slice(hasPassLeft(table) ? 0 : Math.max(top, 0)), ...stock];
  if (!free.length || reachable.includes(null)) return false;
  const partners = new Set([0, ...free, ...reachable.map((card) => rankOf(card ?? ""))]);
  return !free.some((rank) => partners.has(KING - rank));
}

function illegalReason(table: Table, move: string): string | null {
  if (move === "undo") return "nothing_to_undo";
  if (move === "draw") return table.stock.length ? null : "stock_empty";
  if (move === "recycle") {
    if (table.stock.length) return "stock_not_empty";
    if (!hasPassLeft(table)) return "no_passes_left";
    return table.waste.length ? null : "waste_empty";
  }
  const cards = move.split("+");
  if (cards.length > 2 || cards.reduce((sum, card) => sum + rankOf(card), 0) !== KING)
    return "not_thirteen";
  const playable = playableSpots(table).map((spot) => cardAt(table, spot));
  const missing = cards.find((card) => !playable.includes(card));
  if (missing === undefined) return null;
  return table.pyramid.includes(missing) ? "covered" : "not_in_play";
}

/**
 * Returns the table after a move, or throws `IllegalMove`. To undo, use `stepOf` and `takeBack`.
 */
export function play(table: Table, move: string): Table {
  const reason = illegalReason(table, move);
  if (reason) throw new IllegalMove(move, reason);
  return playUnchecked(table, move);
}

/** Like `play`, but does not check that the move is legal. */
export function playUnchecked(table: Table, move: string): Table {
  const { pyramid, stock, waste, passNumber } = table;
  if (move === "recycle") return { ...table, stock: waste, waste: [], passNumber: passNumber + 1 };
  if (move === "draw") {
    return { ...table, stock: stock.slice(1), waste: [...waste, ...stock.slice(0, 1)] };
  }
  const removed: (Card | null)[] = move.split("+");
  return {
    ...table,
    pyramid: pyramid.map((card) => (removed.includes(card) ? null : card)),
    waste: waste.filter((card) => !removed.includes(card)),
  };
}

/** The step needed to undo `move`. `table` is the table before the move. */
export function stepOf(table: Table, move: string): Step {
  if (move === "draw" || move === "recycle") return [move];
  const places = move.split("+").map((card) => table.pyramid.indexOf(card));
  return [move, ...places.map((place) => (place < 0 ? "waste" : place))];
}

/** Undoes a step, and returns the table as it was before. */
export function takeBack(table: Table, [move, ...from]: Step): Table {
  const { pyramid, stock, waste, passNumber } = table;
  if (move === "recycle") return { ...table, stock: [], waste: stock, passNumber: passNumber - 1 };
  if (move === "draw") {
    return { ...table, stock: [...waste.slice(-1), ...stock], waste: waste.slice(0, -1) };
  }
  const cards = move.split("+");
  return {
    ...table,
    pyramid: pyramid.map((card, place) => cards[from.indexOf(place)] ?? card),
    waste: waste.concat(cards[from.indexOf("waste")] ?? []),
  };
}
