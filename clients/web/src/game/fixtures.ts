/** Tables and snapshots for the unit tests. */
import type { Game } from "pyramid-solitaire-client";
import { CARDS, deal, type Table } from "pyramid-solitaire-client";

/** A table with these seven free cards, and these cards on top of the stock. */
export function tableWith(bottomRow: string, firstDrawn = ""): Table {
  const [bottom = [], stock = []] = [bottomRow, firstDrawn].map((text) => text.match(/\S+/g) ?? []);
  const rest = CARDS.filter((card) => ![...bottom, ...stock].includes(card));
  return deal([...rest.slice(0, 21), ...bottom, ...stock, ...rest.slice(21)], "3");
}

export function snapshotOf(table: Table, version: number): Game {
  const { passes, passNumber, pyramid, stock, waste } = table;
  const seen = {
    id: "g",
    kind: "ranked",
    status: "playing",
    version,
    moves: version,
    passes,
    pyramid,
    waste,
  };
  return { ...seen, pass_number: passNumber, stock: stock.length } as Game;
}

/** A seeded generator of integers from 0 to `bound - 1`. */
export function seededRandom(seed: number): (bound: number) => number {
  let state = seed;
  return (bound) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * bound);
  };
}
