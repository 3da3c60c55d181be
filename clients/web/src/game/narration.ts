/** The table in words, for screen readers and captions. */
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
import { cardName, cardSign, rankName, suitName } from "../cards/card";

export const HOW_TO_PLAY = "Make pairs of 13. J is 11, Q is 12, K goes alone.";

export const namesAt = (table: Table, spots: readonly Spot[]): string =>
  spots
    .flatMap((spot) => cardAt(table, spot) ?? [])
    .map(cardName)
    .join(" and ");

/** "Which Seven: spades, diamonds or clubs?" */
export function choiceFor(table: Table, lifted: Spot): string {
  const partners = partnersOf(table, lifted).flatMap((spot) => cardAt(table, spot) ?? []);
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
  return move === "recycle" ? "Recycle" : move.split("+").map(cardSign).join(" + ");
}

/** What went, what it uncovered and what now tops the waste. Empty if nothing changed. */
export function narrate(before: Table, after: Table): string {
  const removed = removedBetween(before, after);
  const wasFree = freePlaces(before);
  const returned = removedBetween(after, before);
  const uncovered = freePlaces(after).filter((place) => !wasFree.includes(place));
  const top = cardAt(after, "waste");
  const said: string[] = [];

  if (returned.length > 2) return `Dealt. Free: ${namesAt(after, uncovered)}.`;
  if (returned.length) return `Put back ${namesAt(after, returned)}.`;
  if (removed.length) said.push(`Removed ${namesAt(before, removed)}.`);
  if (uncovered.length) said.push(`Uncovered ${namesAt(after, uncovered)}.`);
  if (after.passNumber !== before.passNumber) said.push(`${passLabel(after)}.`);
  if (top && after.stock.length < before.stock.length) {
    said.push(`Drew ${cardName(top)}. ${after.stock.length} in the stock.`);
  } else if (top !== cardAt(before, "waste")) {
    said.push(top ? `Waste: ${cardName(top)}.` : "The waste is empty.");
  }
  if (removed.length) said.push(`${cardsLeft(after)} left.`);
  return said.join(" ");
}
