/** Which moves a table allows, and what each does. Moves are written as the API writes them. */
import { type Card, KING, rankOf } from "./cards.js";
import {
  cardAt,
  cardsLeft,
  freePlaces,
  hasPassLeft,
  partnersOf,
  playableSpots,
  type Spot,
  type Table,
} from "./table.js";

/** A move with the spots that its cards came from: all that is needed to take it back. */
export type Step = [move: string, ...from: Spot[]];

export class IllegalMove extends Error {
  /** `reason` is the one that the server would give. */
  constructor(
    readonly move: string,
    readonly reason: string,
  ) {
    super(`${move} is not a legal move: ${reason}`);
  }
}

/** What a tap on the stock does, if anything. */
export function stockMove(table: Table): "draw" | "recycle" | null {
  if (table.stock.length) return "draw";
  return table.waste.length && hasPassLeft(table) ? "recycle" : null;
}

/** The move that takes the cards at these spots. */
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

/** In the order of a game's `legal_moves`. */
export function legalMoves(table: Table): string[] {
  if (!cardsLeft(table)) return [];
  const removals = playableSpots(table).flatMap((spot) =>
    rankOf(cardAt(table, spot) ?? "") === KING
      ? removal(table, spot)
      : partnersOf(table, spot).map((other) => removal(table, spot, other)),
  );
  const turn = stockMove(table);
  return [...new Set(removals)].sort().concat(turn ?? []);
}

/** No pyramid card can ever be removed again. False while that hangs on a card not yet seen. */
export function isStuck(table: Table): boolean {
  const { stock, waste } = table;
  const free = freePlaces(table).map((place) => rankOf(table.pyramid[place] ?? ""));
  // In the last pass, a buried card comes up only from under Kings.
  const top = waste.findLastIndex((card) => rankOf(card ?? "A") !== KING);
  const withinReach = [...waste.slice(hasPassLeft(table) ? 0 : Math.max(top, 0)), ...stock];
  if (!free.length || withinReach.includes(null)) return false;
  const partners = new Set([0, ...free, ...withinReach.map((card) => rankOf(card ?? ""))]);
  return !free.some((rank) => partners.has(KING - rank));
}

function faultIn(table: Table, move: string): string | null {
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

/** The table after a move, or an `IllegalMove`. To undo one, keep its `stepOf` and `takeBack`. */
export function play(table: Table, move: string): Table {
  const fault = faultIn(table, move);
  if (fault) throw new IllegalMove(move, fault);
  return playUnchecked(table, move);
}

/** For a move that is somebody else's to judge. */
export function playUnchecked(table: Table, move: string): Table {
  const { pyramid, stock, waste, passNumber } = table;
  if (move === "recycle") return { ...table, stock: waste, waste: [], passNumber: passNumber + 1 };
  if (move === "draw") {
    return { ...table, stock: stock.slice(1), waste: [...waste, ...stock.slice(0, 1)] };
  }
  const gone: (Card | null)[] = move.split("+");
  return {
    ...table,
    pyramid: pyramid.map((card) => (gone.includes(card) ? null : card)),
    waste: waste.filter((card) => !gone.includes(card)),
  };
}

/** Of a move that is about to be played on this table. */
export function stepOf(table: Table, move: string): Step {
  if (move === "draw" || move === "recycle") return [move];
  const places = move.split("+").map((card) => table.pyramid.indexOf(card));
  return [move, ...places.map((place) => (place < 0 ? "waste" : place))];
}

/** The table from which a step led to this one. */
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
