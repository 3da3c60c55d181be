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

/** For the middle of a sentence. */
export const passesInWords = (passes: Passes): string =>
  passes === "unlimited" ? "unlimited passes" : PASS_NAMES[passes];

/** It ends a link, so it comes with the full stop or bracket of the sentence around that. */
export function parsePasses(typed: unknown): Passes | undefined {
  const word = /^\s*([a-z\d]+)[^\p{L}\p{N}]*$/u.exec(String(typed).toLowerCase())?.[1];
  return PASS_MODES.find((mode) => mode === word);
}
