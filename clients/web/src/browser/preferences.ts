import { signal } from "@preact/signals";
import type { Passes } from "../api/types";
import { DIFFICULTIES, type Difficulty } from "../game/difficulty";
import { parsePasses } from "../game/passes";
import { readRecord, writeStored } from "./storage";

const KEY = "pyramid.preferences.v1";

export interface Preferences {
  theme: "auto" | "light" | "dark";
  fourColours: boolean;
  passes: Passes;
  winnable: boolean;
  difficulty: Difficulty;
}

function stored(): Preferences {
  const { theme, fourColours, passes, winnable, difficulty } = readRecord(KEY);
  return {
    theme: theme === "light" || theme === "dark" ? theme : "auto",
    fourColours: fourColours === true,
    passes: parsePasses(passes) ?? "3",
    winnable: winnable !== false,
    difficulty: DIFFICULTIES.find((each) => each === difficulty) ?? "",
  };
}

export const preferences = signal(stored());

export function prefer(change: Partial<Preferences>): void {
  preferences.value = { ...stored(), ...change };
  writeStored(KEY, JSON.stringify(preferences.value));
}
