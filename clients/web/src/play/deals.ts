/** Which game each address shows, so that a reload resumes it. */
import { signal } from "@preact/signals";
import {
  deal,
  type Game,
  type NewGame,
  nullIfMissing,
  type Passes,
  Refusal,
  type Replay,
  shuffle,
} from "pyramid-solitaire-client";
import { down, games, serverNow } from "../api/client";
import { token } from "../api/token";
import { note, recalled } from "../browser/entry";
import { prefer, preferences } from "../browser/preferences";
import { readRecord, writeStored } from "../browser/storage";
import { orGiveUp } from "../game/handover";
import { findKept, keep } from "../game/kept";
import { after } from "../game/known";
import { canDealOffline, dealOffline, spareDeals } from "../game/offline";
import { stateFor } from "../game/sessions";
import { isOpen, isUnsent, type State, stateOf } from "../game/state";

const KEY = "pyramid.games.v1";
const KEPT = 20;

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
/** Where "Play" leads: back to the last table, for as long as its game is under way. */
export const playPath = signal(HOME);
/** The id of the game that is on the table. */
export const inView = signal<string | null>(null);
let justDealt: State | null = null;

function remember(path: string, state: State): State {
  const others = Object.entries(readRecord(KEY)).filter(([other]) => other !== path);
  writeStored(KEY, JSON.stringify(Object.fromEntries([...others.slice(-KEPT), [path, state.key]])));
  return state;
}

export function usualDeal(): NewGame {
  const { passes, winnable, difficulty } = preferences.peek();
  return { passes, winnable, difficulty: (winnable && difficulty) || undefined };
}

/** From the server, or from the device if the server is not there. A first visit has to wait. */
async function dealAnywhere(wish: NewGame): Promise<Game> {
  const beenHere = token.peek() || navigator.serviceWorker?.controller;
  if (!(canDealOffline(wish) && beenHere)) return games.create(wish);
  if (down.peek()) return dealOffline(wish);
  // The server may take seconds to find a hard deal, and an easier one is no substitute.
  const spare = wish.seed ? [] : spareDeals(wish.passes ?? "3");
  const hasSpare = spare.some((one) => !wish.difficulty || one.difficulty === wish.difficulty);
  try {
    return await (hasSpare ? orGiveUp(games.create(wish)) : games.create(wish));
  } catch (error) {
    const away = error instanceof Refusal && (error.status === 0 || error.status >= 500);
    if (away) return dealOffline(wish);
    throw error;
  }
}

async function newState(wish: NewGame): Promise<State> {
  const game = await dealAnywhere(wish);
  // Asked again, the server answers the ranked game that is already open.
  const state = findKept(game.id) ?? stateOf(game);
  const deck = game.seed ? shuffle(game.seed) : wish.deck;
  if (wish.opening && Array.isArray(deck))
    state.known = wish.opening.reduce(after, { table: deal(deck, game.passes), past: [] });
  keep(state);
  return state;
}

/** Deals a game, and answers the address that shows it. `onDealt` still sees the old table. */
export async function startDeal(wish: NewGame, onDealt?: () => void): Promise<string> {
  const state = await newState(wish);
  onDealt?.();
  const { seed, passes } = state.game;
  const path = wish.seed && seed ? dealPath(seed, passes) : HOME;
  prefer({ passes });
  justDealt = remember(path, state);
  dealCount.value++;
  return path;
}

/** From the device if it is there, so that it opens at once and with no signal. */
export async function findGame(id: string): Promise<State | null> {
  const kept = findKept(id);
  if (kept && (token.peek() || kept.game.offline)) return kept;
  const game = token.peek() ? await games.get(id).catch(nullIfMissing) : null;
  return game && stateFor(game);
}

/** Reload and Back will return to this game, even once it has ended. */
export const noteOnScreen = (path: string, { key }: State): void => note("game", `${key} ${path}`);

/** What was on screen here, or else the open game at this address, or else a new one. */
export async function resumeOrDeal(path: string, wish: NewGame): Promise<State> {
  const id = readRecord(KEY)[path];
  const fresh = justDealt;
  if (fresh && fresh.key === id) {
    justDealt = null;
    return fresh;
  }
  const [shownKey = "", shownAt] = String(recalled("game")).split(" ");
  const shown = shownAt === path && (await findGame(shownKey));
  if (shown) return shown;
  const last = typeof id === "string" && (await findGame(id));
  if (last && isOpen(last) && (isUnsent(last) || Date.parse(last.game.expires_at) > serverNow()))
    return last;
  return remember(path, await newState(wish));
}
