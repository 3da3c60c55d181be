/** For each kind of watch: the REST request that replaces it, and how often to repeat that. */
import type { ServerClock } from "./clock.js";
import type { Routes } from "./routes.js";
import type { Game, Race, ServerMessage, Subject } from "./types.js";

/** The parts of a `Client` that polling uses. */
export interface RestClient extends Pick<Routes, "games" | "me" | "races"> {
  readonly clock: ServerClock;
}

/** At most about 100 requests a minute, so that 100 spectators can share an IP address. */
const PAUSE_MS = {
  race: 1000,
  slowRace: 2000,
  raceGame: 2000,
  tables: 2000,
  game: 5000,
  events: 5000,
  hiddenTab: 10_000,
};
/** Races of this size are polled less often: each read costs more, and more people are polling. */
const LARGE_RACE_PLAYERS = 20;
const MIN_PAUSE_MS = 250;

const unlessHidden = (ms: number) => (globalThis.document?.hidden ? PAUSE_MS.hiddenTab : ms);

function pauseAfterGame({ status, started_at, race_code }: Game, now: number): number | null {
  if (status === "waiting")
    return Math.min(Math.max(Date.parse(started_at) - now, MIN_PAUSE_MS), PAUSE_MS.raceGame);
  return status === "playing" ? unlessHidden(race_code ? PAUSE_MS.raceGame : PAUSE_MS.game) : null;
}

function pauseAfterRace({ status, players }: Race): number | null {
  if (status === "cancelled") return null;
  const slow = status === "finished" || players.length >= LARGE_RACE_PLAYERS;
  return unlessHidden(slow ? PAUSE_MS.slowRace : PAUSE_MS.race);
}

/** `pauseMs` is null when the subject can no longer change. */
export type PollResult = [news: ServerMessage[], pauseMs: number | null];

export function readerFor(client: RestClient, subject: Subject): () => Promise<PollResult> {
  const { clock, games, me, races } = client;
  if ("game_id" in subject) {
    return async () => {
      const game = await games.get(subject.game_id);
      return [[{ type: "game", game }], pauseAfterGame(game, clock.now())];
    };
  }
  if ("events" in subject) {
    let { after = "0" } = subject;
    return async () => {
      const { items } = await me.events({ after });
      after = items.at(-1)?.id ?? after;
      return [items.map((event) => ({ type: "event", event })), unlessHidden(PAUSE_MS.events)];
    };
  }
  const { race_code, tables } = subject;
  if (tables) {
    return async () => {
      const { items } = await races.tables(race_code);
      return [[{ type: "tables", race_code, items }], unlessHidden(PAUSE_MS.tables)];
    };
  }
  return async () => {
    const race = await races.get(race_code);
    return [[{ type: "race", race }], pauseAfterRace(race)];
  };
}
