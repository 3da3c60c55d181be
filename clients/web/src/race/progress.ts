import type { Replay } from "pyramid-solitaire-client";
import { PLACES } from "pyramid-solitaire-client";

export interface Step {
  atMs: number;
  cleared: number;
}

/** The count of pyramid cards cleared, at the start and after each move that raised it. */
export function progressOf({ deck, log }: Pick<Replay, "deck" | "log">): Step[] {
  const pyramid = new Set(deck.slice(0, PLACES));
  let cleared = 0;
  const steps = log.flatMap(({ move, at_ms }) => {
    const taken = move.split("+").filter((card) => pyramid.has(card)).length;
    cleared += taken;
    return taken ? [{ atMs: at_ms, cleared }] : [];
  });
  return [{ atMs: 0, cleared: 0 }, ...steps];
}
