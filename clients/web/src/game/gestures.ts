/** What a tap or a drop means on a given table. */
import {
  cardAt,
  KING,
  partnersOf,
  playableSpots,
  rankOf,
  removal,
  type Spot,
  stockMove,
  type Table,
} from "pyramid-solitaire-client";
import { cardName, rankName } from "../cards/card";

/** A tap on `spot`, or with `onto`, its card dropped on another. */
export interface Gesture {
  spot: Spot;
  onto?: Spot;
}

/** All empty means "put the lifted card down". */
export interface Meaning {
  move?: string;
  lift?: Spot;
  /** Why nothing happens. */
  refusal?: string;
}

export function meaningOf({ spot, onto }: Gesture, table: Table, lifted: Spot | null): Meaning {
  if (onto === undefined && lifted !== null) {
    return partnersOf(table, lifted).includes(spot) ? { move: removal(table, lifted, spot) } : {};
  }
  if (spot === "stock") {
    const move = stockMove(table);
    if (move) return { move };
    return { refusal: table.waste.length ? "That was the last pass." : "No cards left to draw." };
  }
  const card = cardAt(table, spot);
  if (!card) return {};
  if (!playableSpots(table).includes(spot)) {
    return { refusal: `${cardName(card)} is still covered.` };
  }
  if (rankOf(card) === KING) return { move: card };

  const partners = partnersOf(table, spot).filter((other) => onto === undefined || other === onto);
  if (partners.length === 1) return { move: removal(table, spot, ...partners) };
  if (partners.length > 1) return { lift: spot };
  const other = onto === undefined ? null : cardAt(table, onto);
  if (other) {
    const sum = rankOf(card) + rankOf(other);
    return { refusal: `${cardName(card)} and ${cardName(other)} make ${sum}, not 13.` };
  }
  return { refusal: `${cardName(card)} needs a free ${rankName(KING - rankOf(card))}.` };
}

/**
 * Whether the meaning hangs on a drawn card that is still face down. Such a gesture waits, so the
 * same taps make the same game on any connection.
 */
export function needsWasteCard(
  { spot, onto }: Gesture,
  table: Table,
  lifted: Spot | null,
): boolean {
  if (table.waste.at(-1) !== null || spot === "stock") return false;
  if (spot === "waste" || onto === "waste") return true;
  const isKing = rankOf(cardAt(table, spot) ?? "") === KING;
  return onto === undefined && lifted === null && !isKing && playableSpots(table).includes(spot);
}
