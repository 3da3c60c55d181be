/** The computer level chosen on this device, and the recent results against it. */
import { signal } from "@preact/signals";
import { readRecord, writeStored } from "../../browser/storage";
import { CHARACTERS } from "./characters";

const KEY = "pyramid.rivals.v1";
const STREAK_LENGTH = 3;
const MAX_RESULTS = 10;

interface LevelProgress {
  level: number;
  /** Each race at this level, oldest first, and whether the player finished ahead. */
  results: [code: string, ahead: boolean][];
}

function readProgress(): LevelProgress {
  const { level, results } = readRecord(KEY);
  return {
    level: CHARACTERS.find((character) => character.level === level)?.level ?? 1,
    results: Array.isArray(results) ? results.filter(Array.isArray) : [],
  } as LevelProgress;
}

export const levelProgress = signal(readProgress());

function saveProgress(next: LevelProgress): void {
  levelProgress.value = next;
  writeStored(KEY, JSON.stringify(next));
}

export function chooseLevel(level: number): void {
  if (level !== readProgress().level) saveProgress({ level, results: [] });
}

export function recordResult(code: string, level: number, ahead: boolean): void {
  const { level: chosen, results } = readProgress();
  if (level === chosen && results.every(([other]) => other !== code))
    saveProgress({ level, results: [...results.slice(-MAX_RESULTS), [code, ahead]] });
}

/** The level to suggest, if this race completed a streak of wins or losses. */
export function suggestedLevel(
  code: string,
  { level, results }: LevelProgress,
): number | undefined {
  const streak = results.slice(-STREAK_LENGTH);
  const [latest, ahead] = streak.at(-1) ?? [];
  if (
    latest !== code ||
    streak.length < STREAK_LENGTH ||
    streak.some(([, wasAhead]) => wasAhead !== ahead)
  )
    return;
  return CHARACTERS.find((character) => character.level === level + (ahead ? 1 : -1))?.level;
}
