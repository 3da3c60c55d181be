import type { Passes } from "pyramid-solitaire-client";

/** The empty string means the default deal, which is easy or medium. */
export const DIFFICULTIES = ["", "easy", "medium", "hard"] as const;
export type Difficulty = (typeof DIFFICULTIES)[number];

const DESCRIPTIONS: Record<Difficulty, string> = {
  "": "Either easy or medium.",
  easy: "Taking any match in sight usually wins.",
  medium: "The strategy guide’s tips usually win.",
  hard: "It takes planning, but no lucky guess.",
};

export const describeDifficulty = (difficulty: Difficulty, passes: Passes): string =>
  difficulty === "hard" && passes === "1"
    ? "One pass has too few hard deals, so you get a medium one."
    : DESCRIPTIONS[difficulty];
