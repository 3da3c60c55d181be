/** The level that this device races, and how that has been going. */
import { signal } from "@preact/signals";
import { readRecord, writeStored } from "../../browser/storage";
import { CAST } from "./cast";

const KEY = "pyramid.rivals.v1";
const RUN = 3;
const KEPT = 10;

interface Ladder {
  level: number;
  /** By race code, oldest first: whether the player came out ahead at this level. */
  results: [code: string, ahead: boolean][];
}

function stored(): Ladder {
  const { level, results } = readRecord(KEY);
  return {
    level: CAST.find((one) => one.level === level)?.level ?? 1,
    results: Array.isArray(results) ? results.filter(Array.isArray) : [],
  } as Ladder;
}

export const ladder = signal(stored());

function keep(next: Ladder): void {
  ladder.value = next;
  writeStored(KEY, JSON.stringify(next));
}

export function chooseLevel(level: number): void {
  if (level !== stored().level) keep({ level, results: [] });
}

export function noteResult(code: string, level: number, ahead: boolean): void {
  const { level: chosen, results } = stored();
  if (level === chosen && results.every(([other]) => other !== code))
    keep({ level, results: [...results.slice(-KEPT), [code, ahead]] });
}

/** The level to try next, if this race made a run of wins or of losses. */
export function nudgeAfter(code: string, { level, results }: Ladder): number | undefined {
  const run = results.slice(-RUN);
  const [latest, ahead] = run.at(-1) ?? [];
  if (latest !== code || run.length < RUN || run.some(([, each]) => each !== ahead)) return;
  return CAST.find((one) => one.level === level + (ahead ? 1 : -1))?.level;
}
