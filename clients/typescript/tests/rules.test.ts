import { expect, test } from "vitest";
import vectors from "../../../tests/rules/vectors.json" with { type: "json" };
import {
  cardsLeft,
  deal,
  freePlaces,
  isStuck,
  legalMoves,
  type Passes,
  parseSeed,
  play,
  rowOf,
  shuffle,
  stepOf,
  stockMove,
  type Table,
  takeBack,
} from "../src/index.js";

const dealt = ({ seed, passes }: { seed: string; passes: string }) =>
  deal(shuffle(seed), passes as Passes);

test.each(vectors.seeds)("$typed deals the deck of $seed", ({ typed, seed, deck }) => {
  expect(parseSeed(typed)).toBe(seed);
  expect(shuffle(seed).join(" ")).toBe(deck);
});

test.each(vectors.refused_seeds)("%j is refused as a seed", (typed) => {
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

const TABLE = dealt({ seed: "1", passes: "3" });

test("a card is free only when both cards on it are gone", () => {
  for (let place = 0; place < 21; place++) {
    const left = place + rowOf(place) + 1;
    const freeWithout = (...gone: number[]) => {
      const pyramid = TABLE.pyramid.map((card, index) => (gone.includes(index) ? null : card));
      return freePlaces({ ...TABLE, pyramid }).includes(place);
    };
    const outcomes = [freeWithout(left), freeWithout(left + 1), freeWithout(left, left + 1)];
    expect(outcomes).toEqual([false, false, true]);
  }
});

test.each([
  ["1", 0],
  ["3", 2],
] as const)("%s passes allow %i recycles", (passes, recycles) => {
  let table = { ...TABLE, passes } as typeof TABLE;
  for (let move = stockMove(table); move; move = stockMove(table)) table = play(table, move);
  expect(table.passNumber).toBe(recycles + 1);
  expect(table.waste).toEqual(TABLE.stock);
});

const sequences = (table: Table, depth: number): number =>
  depth === 1
    ? legalMoves(table).length
    : legalMoves(table).reduce((sum, move) => sum + sequences(play(table, move), depth - 1), 0);

test.each(vectors.move_sequences)("seed $seed has $count sequences", { timeout: 0 }, (vector) => {
  expect(sequences(dealt(vector), vector.depth)).toBe(vector.count);
});
