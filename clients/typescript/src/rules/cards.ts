/** A card in the API's notation: rank, then suit, such as `TD`. */
export type Card = string;

export const RANKS = "A23456789TJQK";
export const KING = 13;
export const CARDS: readonly Card[] = [...RANKS].flatMap((rank) =>
  [..."CDHS"].map((suit) => rank + suit),
);

export const rankOf = (card: Card): number => RANKS.indexOf(card.charAt(0)) + 1;
export const suitOf = (card: Card): string => card.charAt(1);
