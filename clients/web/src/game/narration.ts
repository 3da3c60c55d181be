/** Descriptions of the table, for screen readers and captions. */
import {
  cardAt,
  cardsLeft,
  freePlaces,
  partnersOf,
  rankOf,
  removedBetween,
  type Spot,
  type Table,
} from "pyramid-solitaire-client";
import { cardLabel, cardName, rankName, suitName } from "../cards/names";

export const HOW_TO_PLAY = "Make pairs of 13. J is 11, Q is 12, K goes alone.";

export const cardNamesAt = (table: Table, spots: readonly Spot[]): string =>
  spots
    .flatMap((spot) => cardAt(table, spot) ?? [])
    .map(cardName)
    .join(" and ");

/** "Which Seven: spades, diamonds or clubs?" */
export function partnerPrompt(table: Table, selected: Spot): string {
  const partners = partnersOf(table, selected).flatMap((spot) => cardAt(table, spot) ?? []);
  const suits = new Intl.ListFormat("en-GB", { type: "disjunction" }).format(
    partners.map(suitName),
  );
  return `Which ${rankName(rankOf(partners[0] ?? ""))}: ${suits}?`;
}

export const passLabel = ({ passNumber, passes }: Table): string =>
  passes === "unlimited" ? `Pass ${passNumber}` : `Pass ${passNumber} of ${passes}`;

/** "6♥ + 7♠" */
export function moveLabel(move: string): string {
  if (move === "draw") return "Draw";
  return move === "recycle" ? "Recycle" : move.split("+").map(cardLabel).join(" + ");
}

/** Describes the removed, uncovered and drawn cards. Empty if nothing changed. */
export function narrate(before: Table, after: Table): string {
  const removed = removedBetween(before, after);
  const wasFree = freePlaces(before);
  const returned = removedBetween(after, before);
  const uncovered = freePlaces(after).filter((place) => !wasFree.includes(place));
  const top = cardAt(after, "waste");
  const sentences: string[] = [];

  if (returned.length > 2) return `Dealt. Free: ${cardNamesAt(after, uncovered)}.`;
  if (returned.length) return `Put back ${cardNamesAt(after, returned)}.`;
  if (removed.length) sentences.push(`Removed ${cardNamesAt(before, removed)}.`);
  if (uncovered.length) sentences.push(`Uncovered ${cardNamesAt(after, uncovered)}.`);
  if (after.passNumber !== before.passNumber) sentences.push(`${passLabel(after)}.`);
  if (top && after.stock.length < before.stock.length) {
    sentences.push(`Drew ${cardName(top)}. ${after.stock.length} in the stock.`);
  } else if (top !== cardAt(before, "waste")) {
    sentences.push(top ? `Waste: ${cardName(top)}.` : "The waste is empty.");
  }
  if (removed.length) sentences.push(`${cardsLeft(after)} left.`);
  return sentences.join(" ");
}
