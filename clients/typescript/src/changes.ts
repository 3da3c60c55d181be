/** Applies the socket's `race_changes` deltas, so that listeners only ever see full races. */
import type { ClientMessage, Race, Racer, ServerMessage } from "./types.js";

export interface RaceChanges {
  type: "race_changes";
  race_code: string;
  version: number;
  server_time: string;
  idle_ends_at?: string;
  changed?: (Partial<Racer> & { at: number })[];
  joined?: Racer[];
  order?: number[];
}

export function applyChanges(race: Race, changes: RaceChanges): Race {
  const { version, server_time, changed = [], joined = [], order } = changes;
  const { idle_ends_at = race.idle_ends_at } = changes;
  const racers = [...race.players, ...joined];
  for (const { at: index, ...fields } of changed)
    racers[index] = { ...(racers[index] as Racer), ...fields };
  const players = (order?.map((index) => racers[index] as Racer) ?? racers).map((racer, index) =>
    racer.rank === null || racer.rank === index + 1 ? racer : { ...racer, rank: index + 1 },
  );
  const me = players.find(({ id }) => id === race.me?.id) ?? null;
  return { ...race, version, server_time, idle_ends_at, players, me };
}

/** The latest snapshot of each race that one socket watches. */
export class RaceCache {
  private readonly racesByCode = new Map<string, Race>();

  prepareOutgoing(message: ClientMessage): object {
    if (!("race_code" in message) || message.tables) return message;
    if (message.type === "unwatch") this.racesByCode.delete(message.race_code.trim().toUpperCase());
    return message.type === "watch" ? { ...message, changes: true } : message;
  }

  /** Returns null for a delta that arrives after its watch has ended. */
  expandIncoming(message: ServerMessage | RaceChanges): ServerMessage | null {
    if (message.type === "race") this.racesByCode.set(message.race.code, message.race);
    if (message.type !== "race_changes") return message;
    const race = this.racesByCode.get(message.race_code);
    return race ? this.expandIncoming({ type: "race", race: applyChanges(race, message) }) : null;
  }
}
