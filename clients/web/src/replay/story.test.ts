import type { Analysis, Decision, Review } from "pyramid-solitaire-client";
import { expect, test } from "vitest";
import { describeChance, describeFault } from "./analysis";
import { tellStory } from "./story";

const fault = (index: number, fatal = false): Decision => ({
  index,
  move: "draw",
  chance: fatal ? 0 : 0.1,
  best_move: "5S+8H",
  best_chance: 0.3,
  judgement: "blunder",
  fatal,
  reason: { code: "buried", cards: ["5S"], text: "It buried 5S." },
});
const analysed = (outcome: string, ...decisions: Decision[]): Analysis => ({
  decisions,
  accuracy: 0.9,
  outcome,
  faults: decisions.map(({ index }) => index),
  final_chance: 0,
});
const lostAt = (losing_move: number | null, verdict: Review["verdict"] = "winnable"): Review => ({
  verdict,
  losing_move,
  solution: null,
});

test("only a certainty reads as 0% or 100%", () => {
  const chances = [0, 0.001, 0.009, 0.01, 0.999, 1].map(describeChance);
  expect(chances).toEqual(["0%", "a slim chance", "a slim chance", "1%", "99%", "100%"]);
});

test("a fault is told as the move, why it hurt and what was better", () => {
  expect(describeFault(fault(3)).replaceAll("\ufe0e", "")).toBe(
    "Move 4: Drawing buried 5♠. 5♠ + 8♥ was better.",
  );
});

test.each([
  [analysed("misplayed", fault(11, true)), lostAt(11), /^Move 12 .* no way to win/],
  [analysed("misplayed", fault(11, true)), null, /^Move 12 .* no way to win/],
  [analysed("misplayed", fault(11, true), fault(3)), lostAt(3), /^Move 4 .* no way to win/],
  [analysed("misplayed", fault(11, true)), lostAt(3), /^Unlucky: move 4 /],
  [analysed("misplayed", fault(3)), lostAt(26), /^Move 4 .* until move 27/],
  [analysed("misplayed", fault(3, true)), lostAt(null, "unwinnable"), /^Nobody could clear/],
  [analysed("unlucky"), lostAt(5), /^Unlucky: move 6 /],
  [analysed("unlucky"), lostAt(null, "unknown"), /^Unlucky: no move/],
  [analysed("unfinished"), lostAt(5), /^Unlucky: move 6 /],
  [analysed("unfinished", fault(5)), lostAt(5), /^Move 6 .* no way to win/],
  [analysed("unfinished"), lostAt(null), /^It could still be won/],
  [analysed("unfinished"), null, /^The cards seen still left a chance/],
])("the headline agrees with the solver: %#", (analysis, review, headline) => {
  expect(tellStory(analysis, review, "1").headline).toMatch(headline);
});
