/** What stands in for a watch while there is no socket: a read, and the pause until the next. */
import type { ServerClock } from "./clock.js";
import type { Routes } from "./routes.js";
import type { Game, Race, ServerMessage, Subject } from "./types.js";

/** The parts of a `Client` that polling uses. */
export interface RestClient extends Pick<Routes, "games" | "me" | "races"> {
  readonly clock: ServerClock;
}

/** About a hundred reads a minute at most, so that a hundred spectators can share an address. */
const PAUSE_MS = {
  race: 1000,
  slowRace: 2000,
  raceGame: 2000,
  tables: 2000,
  game: 5000,
  events: 5000,
  hiddenTab: 10_000,
};
/** From here on each read costs the server more, and more people are reading. */
const LARGE_RACE = 20;
const SOONEST_MS = 250;

const unlessHidden = (ms: number) => (globalThis.document?.hidden ? PAUSE_MS.hiddenTab : ms);

function pauseAfterGame({ status, started_at, race_code }: Game, now: number): number | null {
  if (status === "waiting")
    return Math.min(Math.max(Date.parse(started_at) - now, SOONEST_MS), PAUSE_MS.raceGame);
  return status === "playing" ? unlessHidden(race_code ? PAUSE_MS.raceGame : PAUSE_MS.game) : null;
}

function pauseAfterRace({ status, players }: Race): number | null {
  if (status === "cancelled") return null;
  const slow = status === "finished" || players.length >= LARGE_RACE;
  return unlessHidden(slow ? PAUSE_MS.slowRace : PAUSE_MS.race);
}

/** The pause is null when nothing more can happen. */
export type Reading = [news: ServerMessage[], pauseMs: number | null];

export function readerOf(client: RestClient, subject: Subject): () => Promise<Reading> {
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
