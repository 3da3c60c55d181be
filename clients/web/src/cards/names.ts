/** Names and short labels of cards. */
import { type Card, rankOf, suitOf } from "pyramid-solitaire-client";

const RANK_NAMES = "Ace Two Three Four Five Six Seven Eight Nine Ten Jack Queen King".split(" ");
const SUIT_NAMES: Record<string, string> = { C: "clubs", D: "diamonds", H: "hearts", S: "spades" };
const SUIT_SYMBOLS: Record<string, string> = { C: "♣", D: "♦", H: "♥", S: "♠" };

export const rankLabel = (card: Card): string => card.charAt(0).replace("T", "10");
export const rankName = (rank: number): string => RANK_NAMES[rank - 1] ?? "";

export const suitName = (card: Card): string => SUIT_NAMES[suitOf(card)] ?? "";

/** "Seven of clubs" */
export const cardName = (card: Card): string => `${rankName(rankOf(card))} of ${suitName(card)}`;

/** "7♣", plus a variation selector that stops phones from drawing the suit as an emoji. */
export const cardLabel = (card: Card): string =>
  `${rankLabel(card)}${SUIT_SYMBOLS[suitOf(card)]}\ufe0e`;
