import type { Passes } from "pyramid-solitaire-client";

export const PASS_MODES: readonly Passes[] = ["1", "3", "unlimited"];

export const PASS_NAMES: Record<Passes, string> = {
  "1": "1 pass",
  "3": "3 passes",
  unlimited: "Unlimited",
};

export const PASS_NOTES: Record<Passes, string> = {
  "1": "one look",
  "3": "the usual",
  unlimited: "relaxed",
};

/** The mode's name for use inside a sentence. */
export const describePasses = (passes: Passes): string =>
  passes === "unlimited" ? "unlimited passes" : PASS_NAMES[passes];

/** Ignores trailing punctuation, which a link picks up from the sentence around it. */
export function parsePasses(typed: unknown): Passes | undefined {
  const word = /^\s*([a-z\d]+)[^\p{L}\p{N}]*$/u.exec(String(typed).toLowerCase())?.[1];
  return PASS_MODES.find((mode) => mode === word);
}
