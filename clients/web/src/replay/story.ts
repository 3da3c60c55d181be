/**
 * One account of a game. The analysis knows only the cards seen and the solver's review knows the
 * stock, so they can point at different moves; this says how the two fit together.
 */
import type { Analysis, Decision, Passes, Review } from "pyramid-solitaire-client";
import { describePasses } from "../game/passes";
import { pluralize } from "../ui/format";
import { mistakesIn } from "./analysis";

export interface Story {
  headline: string;
  /** The one to explain is first. */
  mistakes: Decision[];
  /** Words to go before its explanation, unless the headline has named the move. */
  lead: string;
}

/** There is no `review` for a win, or while the deal is secret. */
export function tellStory(analysis: Analysis, review?: Review | null, passes?: Passes): Story {
  const lostAt = review?.losing_move ?? null;
  const all = mistakesIn(analysis);
  const mistakes = [
    ...all.filter(({ index }) => index === lostAt),
    ...all.filter(({ index }) => index !== lostAt),
  ];
  const [worst] = mistakes;
  const count = pluralize(mistakes.length, "mistake");
  const number = (worst?.index ?? 0) + 1;
  const told = (headline: string, lead = `Move ${number}:`): Story => ({
    headline,
    mistakes,
    lead,
  });
  const harmless = `Move ${number} changed nothing, but was a mistake:`;

  if (analysis.outcome === "won")
    return told(worst ? `Won, despite ${count}.` : "Won without a mistake.");
  if (review?.verdict === "unwinnable" && passes)
    return told(`Nobody could clear this deal with ${describePasses(passes)}.`, harmless);
  if (lostAt !== null && (!worst || lostAt < worst.index))
    return told(`Unlucky: move ${lostAt + 1} was fair, but the hidden cards beat it.`, harmless);
  if (analysis.outcome === "unfinished" && lostAt === null) {
    const state =
      review?.verdict === "winnable"
        ? "It could still be won"
        : "The cards seen still left a chance to win";
    return told(worst ? `${state}, after ${count}.` : `${state}.`);
  }
  if (!worst) {
    return told(
      analysis.accuracy === null
        ? "Unlucky: no choice could have changed it."
        : "Unlucky: no move was clearly wrong, given the cards seen.",
    );
  }

  const only = mistakes.length === 1;
  const move = `Move ${number} ${only ? "was the only mistake" : "cost the most"}`;
  if (worst.fatal || worst.index === lostAt)
    return told(`${move}${only ? ", and" : ":"} it left no way to win.`, "");
  if (lostAt === null) return told(`${move}, but it still left a chance.`, "");
  return told(`${move}, but the game could be won until move ${lostAt + 1}.`, "");
}
