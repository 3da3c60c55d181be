/** The cards as a player sees them. */
import type { Game, Passes } from "../types.js";
import { type Card, KING, rankOf } from "./cards.js";

export const PLACES = 28;

/** A place in the pyramid, counted from the apex, or one of the two piles. */
export type Spot = number | "waste" | "stock";

export interface Table {
  passes: Passes;
  passNumber: number;
  /** Null where a card has been removed. */
  pyramid: readonly (Card | null)[];
  /** In drawing order. In stock and waste, null is a card that the server has not revealed yet. */
  stock: readonly (Card | null)[];
  waste: readonly (Card | null)[];
}

/** The table of a game snapshot. Its stock is all null, since a snapshot has only a count. */
export const tableOf = (game: Game): Table => ({
  passes: game.passes,
  passNumber: game.pass_number,
  pyramid: game.pyramid,
  stock: Array(game.stock).fill(null),
  waste: game.waste,
});

export const deal = (deck: readonly (Card | null)[], passes: Passes): Table => ({
  passes,
  passNumber: 1,
  pyramid: deck.slice(0, PLACES),
  stock: deck.slice(PLACES),
  waste: [],
});

export const rowOf = (place: number): number => Math.floor((Math.sqrt(8 * place + 1) - 1) / 2);
export const columnOf = (place: number): number => place - (rowOf(place) * (rowOf(place) + 1)) / 2;
export const cardsLeft = (table: Table): number => table.pyramid.filter(Boolean).length;

export function cardAt(table: Table, spot: Spot): Card | null {
  if (spot === "stock") return null;
  return (spot === "waste" ? table.waste.at(-1) : table.pyramid[spot]) ?? null;
}

export function freePlaces(table: Table): number[] {
  const { pyramid } = table;
  const free = [];
  for (let place = 0; place < PLACES; place++) {
    const below = place + rowOf(place) + 1;
    if (pyramid[place] && !pyramid[below] && !pyramid[below + 1]) free.push(place);
  }
  return free;
}

/** The free places, and the waste if its top card is known. */
export const playableSpots = (table: Table): Spot[] =>
  cardAt(table, "waste") ? [...freePlaces(table), "waste"] : freePlaces(table);

export function partnersOf(table: Table, spot: Spot): Spot[] {
  const rankAt = (cardSpot: Spot) => rankOf(cardAt(table, cardSpot) ?? "");
  const playable = playableSpots(table);
  if (!playable.includes(spot)) return [];
  return playable.filter((other) => rankAt(other) + rankAt(spot) === KING);
}

export const hasPassLeft = (table: Table): boolean =>
  table.passes === "unlimited" || table.passNumber < Number(table.passes);

/** The spots of the cards that were removed between two tables. */
export function removedBetween(before: Table, after: Table): Spot[] {
  const pileCards = (table: Table) => table.stock.length + table.waste.length;
  const places = before.pyramid.flatMap((card, place) =>
    card && !after.pyramid[place] ? [place] : [],
  );
  return pileCards(after) < pileCards(before) ? [...places, "waste"] : places;
}
