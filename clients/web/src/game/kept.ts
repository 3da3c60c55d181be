/** The games that this device keeps: one key each, so that two tabs never write each other's. */
import { readRecord, storedKeys, writeStored } from "../browser/storage";
import { isUnsent, type State } from "./state";

const PREFIX = "pyramid.kept.v1.";
/** Of those that the server has in full. The rest stay until it has. */
const MOST_SPARE = 20;

export const storageKeyOf = (key: string): string => PREFIX + key;

function read(storageKey: string): State | undefined {
  const state = readRecord(storageKey) as Partial<State>;
  const whole = state.game?.pyramid && state.known?.table && Array.isArray(state.queue);
  return whole ? (state as State) : undefined;
}

export const allKept = (): State[] => storedKeys(PREFIX).flatMap((key) => read(key) ?? []);

/** By its key, or by the id that the server has given it since. */
export const findKept = (id: string): State | undefined =>
  read(storageKeyOf(id)) ?? allKept().find(({ game }) => game.id === id);

export const keep = (state: State): void =>
  writeStored(storageKeyOf(state.key), JSON.stringify(state));

export const forgetKept = ({ key }: State): void => writeStored(storageKeyOf(key), null);

export function makeRoom(): void {
  allKept()
    .filter((state) => !isUnsent(state))
    .sort((a, b) => b.game.started_at.localeCompare(a.game.started_at))
    .slice(MOST_SPARE)
    .forEach(forgetKept);
}
