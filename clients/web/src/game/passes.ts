import type { Passes } from "../api/types";

export const PASS_MODES: readonly Passes[] = ["1", "3", "unlimited"];

export const PASS_NAMES: Record<Passes, string> = {
  "1": "1 pass",
  "3": "3 passes",
  unlimited: "Unlimited",
};

export const PASS_NOTES: Record<Passes, string> = {
  "1": "hard",
  "3": "the usual",
  unlimited: "relaxed",
};

/** For the middle of a sentence. */
export const passesInWords = (passes: Passes): string =>
  passes === "unlimited" ? "unlimited passes" : PASS_NAMES[passes];

export const parsePasses = (typed: unknown): Passes | undefined =>
  PASS_MODES.find((mode) => mode === String(typed).trim().toLowerCase());
