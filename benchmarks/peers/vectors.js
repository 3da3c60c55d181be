// Holds the peers' rules to the test vectors. The peers are only ever given canonical seeds.
import assert from "node:assert/strict";
import vectors from "../../tests/rules/vectors.json" with { type: "json" };
import { deal, isWon, legalMoves, play, shuffle } from "./rules.js";

function countSequences(game, depth) {
  if (!depth) return 1;
  let count = 0;
  for (const move of legalMoves(game)) {
    const next = structuredClone(game);
    assert(play(next, move), move);
    count += countSequences(next, depth - 1);
  }
  return count;
}

for (const { seed, deck } of vectors.seeds) assert.equal(shuffle(seed).join(" "), deck);
for (const { seed, passes, moves } of vectors.wins) {
  const game = deal(seed, passes);
  const line = moves.split(" ");
  for (const move of line) {
    for (const other of line) {
      assert.equal(play(structuredClone(game), other), legalMoves(game).includes(other), other);
    }
    assert(play(game, move), move);
  }
  assert(isWon(game), seed);
}
for (const { seed, passes, depth, count } of vectors.move_sequences) {
  assert.equal(countSequences(deal(seed, passes), depth), count, seed);
}
