/** Which game each address shows, so that a reload resumes it. */
import { signal } from "@preact/signals";
import { serverNow } from "../api/clock";
import { nullIfMissing } from "../api/refusal";
import { games } from "../api/routes";
import { token } from "../api/token";
import type { Game, NewGame, Passes, Replay } from "../api/types";
import { preferences } from "../browser/preferences";
import { readRecord, writeStored } from "../browser/storage";

const KEY = "pyramid.games.v1";
const KEPT = 20;
const UNTOUCHED_MS = 5 * 60_000;

export const HOME = "/";

export const dealPath = (seed: string, passes: Passes): string =>
  `/deal/${encodeURIComponent(seed)}?passes=${passes}`;

/** The pass mode comes last, since it is read with whatever a sentence leaves on a link. */
export const challengePath = (seed: string, passes: Passes, gameId: string): string =>
  dealPath(seed, passes).replace("?", `?ghost=${gameId}&`);

/** Assisted practice on a replay's deal, with its first so many moves made. */
export const fromStep = ({ seed, deck, passes, log }: Replay, step: number): NewGame => ({
  ...(seed ? { seed } : { deck }),
  passes,
  opening: log.slice(0, step).map(({ move }) => move),
});

/** Rises with each deal, which may be at the address that is already showing. */
export const dealCount = signal(0);
let justDealt: Game | null = null;

function remember(path: string, game: Game): Game {
  const others = Object.entries(readRecord(KEY)).filter(([other]) => other !== path);
  writeStored(KEY, JSON.stringify(Object.fromEntries([...others.slice(-KEPT), [path, game.id]])));
  return game;
}

export function usualDeal(): NewGame {
  const { passes, winnable, difficulty } = preferences.peek();
  return { passes, winnable, difficulty: (winnable && difficulty) || undefined };
}

/** Deals a game, and answers the address that shows it. */
export async function startDeal(wish: NewGame): Promise<string> {
  const game = await games.create(wish);
  const path = wish.seed && game.seed ? dealPath(game.seed, game.passes) : HOME;
  justDealt = remember(path, game);
  dealCount.value++;
  return path;
}

/** Its clock has run since the deal, so resuming it would only spoil the player's time. */
const wasLeftUntouched = ({ kind, version, started_at }: Game) =>
  kind === "practice" && version === 0 && serverNow() - Date.parse(started_at) > UNTOUCHED_MS;

/** The open game at this address, or else a new one. The server deletes untouched games. */
export async function resumeOrDeal(path: string, wish: NewGame): Promise<Game> {
  const id = readRecord(KEY)[path];
  const fresh = justDealt;
  if (fresh && fresh.id === id) {
    justDealt = null;
    return fresh;
  }
  const known =
    typeof id === "string" && token.peek() ? await games.get(id).catch(nullIfMissing) : null;
  if (known?.status === "playing" && !(path === HOME && wasLeftUntouched(known))) return known;
  return remember(path, await games.create(wish));
}
