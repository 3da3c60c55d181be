/** A card as the API writes it: rank, then suit, such as `TD`. */
export type Card = string;

export const RANKS = "A23456789TJQK";
export const KING = 13;

const RANK_NAMES = "Ace Two Three Four Five Six Seven Eight Nine Ten Jack Queen King".split(" ");
const SUIT_NAMES: Record<string, string> = { C: "clubs", D: "diamonds", H: "hearts", S: "spades" };
const SUIT_SIGNS: Record<string, string> = { C: "♣", D: "♦", H: "♥", S: "♠" };

export const rankOf = (card: Card): number => RANKS.indexOf(card.charAt(0)) + 1;
export const suitOf = (card: Card): string => card.charAt(1);
export const indexOf = (card: Card): string => card.charAt(0).replace("T", "10");
export const rankName = (rank: number): string => RANK_NAMES[rank - 1] ?? "";

export const suitName = (card: Card): string => SUIT_NAMES[suitOf(card)] ?? "";

/** "Seven of clubs" */
export const cardName = (card: Card): string => `${rankName(rankOf(card))} of ${suitName(card)}`;

/** "7♣", with the selector that keeps phones from drawing the suit as an emoji. */
export const cardSign = (card: Card): string => `${indexOf(card)}${SUIT_SIGNS[suitOf(card)]}\ufe0e`;
