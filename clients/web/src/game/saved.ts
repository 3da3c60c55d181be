/**
 * Games saved on this device. Each has its own key, so tabs cannot overwrite each other's games.
 */
import { readRecord, storedKeys, writeStored } from "../browser/storage";
import { hasUnsentChanges, type SessionState } from "./state";

const PREFIX = "pyramid.kept.v1.";
/** The limit for games that the server has in full. Games with unsent moves are never pruned. */
const MAX_SYNCED_GAMES = 20;

export const storageKeyOf = (key: string): string => PREFIX + key;

function read(storageKey: string): SessionState | undefined {
  const state = readRecord(storageKey) as Partial<SessionState>;
  const valid = state.game?.pyramid && state.known?.table && Array.isArray(state.queue);
  return valid ? (state as SessionState) : undefined;
}

export const savedGames = (): SessionState[] =>
  storedKeys(PREFIX).flatMap((key) => read(key) ?? []);

/** Finds a game by its original key, or by the id that the server gave it later. */
export const findSavedGame = (id: string): SessionState | undefined =>
  read(storageKeyOf(id)) ?? savedGames().find(({ game }) => game.id === id);

export const saveGame = (state: SessionState): void =>
  writeStored(storageKeyOf(state.key), JSON.stringify(state));

export const deleteSavedGame = ({ key }: SessionState): void =>
  writeStored(storageKeyOf(key), null);

export function pruneSavedGames(): void {
  savedGames()
    .filter((state) => !hasUnsentChanges(state))
    .sort((a, b) => b.game.started_at.localeCompare(a.game.started_at))
    .slice(MAX_SYNCED_GAMES)
    .forEach(deleteSavedGame);
}
