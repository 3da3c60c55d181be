import { expect, test } from "vitest";
import vectors from "../../../tests/rules/vectors.json" with { type: "json" };
import {
  cardsLeft,
  deal,
  isStuck,
  legalMoves,
  type Passes,
  parseSeed,
  play,
  shuffle,
  stepOf,
  type Table,
  takeBack,
} from "../src/index.js";

const dealt = ({ seed, passes }: { seed: string; passes: string }) =>
  deal(shuffle(seed), passes as Passes);

test.each(vectors.seeds)("$typed deals the deck of $seed", ({ typed, seed, deck }) => {
  expect(parseSeed(typed)).toBe(seed);
  expect(shuffle(seed).join(" ")).toBe(deck);
});

test.each(vectors.refused_seeds)("%j is no seed", (typed) => {
  expect(() => parseSeed(typed)).toThrow(RangeError);
});

test.each(vectors.wins)("seed $seed is won, and each move can be taken back", (win) => {
  let table = dealt(win);
  for (const move of win.moves.split(" ")) {
    const next = play(table, move);
    expect(isStuck(table)).toBe(false);
    expect(takeBack(next, stepOf(table, move))).toEqual(table);
    table = next;
  }
  expect([cardsLeft(table), legalMoves(table), isStuck(table)]).toEqual([0, [], false]);
});

const sequences = (table: Table, depth: number): number =>
  depth === 1
    ? legalMoves(table).length
    : legalMoves(table).reduce((sum, move) => sum + sequences(play(table, move), depth - 1), 0);

test.each(vectors.move_sequences)("seed $seed has $count sequences", { timeout: 0 }, (vector) => {
  expect(sequences(dealt(vector), vector.depth)).toBe(vector.count);
});
