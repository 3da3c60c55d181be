/** Cards in words and signs. */
import { type Card, rankOf, suitOf } from "pyramid-solitaire-client";

const RANK_NAMES = "Ace Two Three Four Five Six Seven Eight Nine Ten Jack Queen King".split(" ");
const SUIT_NAMES: Record<string, string> = { C: "clubs", D: "diamonds", H: "hearts", S: "spades" };
const SUIT_SIGNS: Record<string, string> = { C: "♣", D: "♦", H: "♥", S: "♠" };

export const indexOf = (card: Card): string => card.charAt(0).replace("T", "10");
export const rankName = (rank: number): string => RANK_NAMES[rank - 1] ?? "";

export const suitName = (card: Card): string => SUIT_NAMES[suitOf(card)] ?? "";

/** "Seven of clubs" */
export const cardName = (card: Card): string => `${rankName(rankOf(card))} of ${suitName(card)}`;

/** "7♣", with the selector that keeps phones from drawing the suit as an emoji. */
export const cardSign = (card: Card): string => `${indexOf(card)}${SUIT_SIGNS[suitOf(card)]}\ufe0e`;
