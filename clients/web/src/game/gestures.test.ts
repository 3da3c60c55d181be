import { play } from "pyramid-solitaire-client";
import { expect, test } from "vitest";
import { tableWith } from "./fixtures";
import { interpretGesture } from "./gestures";
import { narrate } from "./narration";

const TABLE = tableWith("KD 6H 7S 7D 5C 8H 2C", "JC");

test.each([
  ["a King goes", { spot: 21 }, null, { move: "KD" }],
  ["one partner goes too", { spot: 26 }, null, { move: "5C+8H" }],
  ["several partners select the card", { spot: 22 }, null, { select: 22 }],
  ["a second tap chooses", { spot: 24 }, 22, { move: "6H+7D" }],
  ["a tap elsewhere cancels", { spot: "stock" }, 22, {}],
  ["a drop chooses", { spot: 22, onto: 23 }, null, { move: "6H+7S" }],
  [
    "a wrong drop",
    { spot: 22, onto: 25 },
    null,
    { refusal: "Six of hearts and Five of clubs make 11, not 13." },
  ],
  ["no partner", { spot: 27 }, null, { refusal: "Two of clubs needs a free Jack." }],
  ["a covered card", { spot: 0 }, null, { refusal: "Ace of clubs is still covered." }],
] as const)("gestures: %s", (_, gesture, selected, meaning) => {
  expect(interpretGesture(gesture, TABLE, selected)).toEqual(meaning);
});

test("each kind of move is described with what it uncovered", () => {
  const drawn = play(TABLE, "draw");
  const paired = play(TABLE, "6H+7S");
  expect(narrate(TABLE, drawn)).toBe("Drew Jack of clubs. 23 in the stock.");
  expect(narrate(TABLE, paired)).toBe(
    "Removed Six of hearts and Seven of spades. Uncovered Five of hearts. 26 left.",
  );
  expect(narrate(drawn, play(drawn, "2C+JC"))).toBe(
    "Removed Two of clubs and Jack of clubs. The waste is empty. 27 left.",
  );
  expect(narrate(paired, TABLE)).toBe("Put back Six of hearts and Seven of spades.");
});
