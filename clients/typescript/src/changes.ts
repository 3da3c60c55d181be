/** Turns the socket's `race_changes` back into whole races, so that no listener need know of them. */
import type { ClientMessage, Race, Racer, ServerMessage } from "./types.js";

export interface RaceChanges {
  type: "race_changes";
  race_code: string;
  version: number;
  server_time: string;
  changed?: (Partial<Racer> & { at: number })[];
  joined?: Racer[];
  order?: number[];
}

export function applyChanges(race: Race, changes: RaceChanges): Race {
  const { version, server_time, changed = [], joined = [], order } = changes;
  const all = [...race.players, ...joined];
  for (const { at, ...fields } of changed) all[at] = { ...(all[at] as Racer), ...fields };
  const players = (order?.map((at) => all[at] as Racer) ?? all).map((racer, at) =>
    racer.rank === null || racer.rank === at + 1 ? racer : { ...racer, rank: at + 1 },
  );
  const me = players.find(({ id }) => id === race.me?.id) ?? null;
  return { ...race, version, server_time, players, me };
}

/** The races of one socket, as it last told them. */
export class Races {
  private readonly known = new Map<string, Race>();

  toSend(message: ClientMessage): object {
    if (!("race_code" in message) || message.tables) return message;
    if (message.type === "unwatch") this.known.delete(message.race_code.trim().toUpperCase());
    return message.type === "watch" ? { ...message, changes: true } : message;
  }

  /** Null for changes that were on their way when their watch ended. */
  received(message: ServerMessage | RaceChanges): ServerMessage | null {
    if (message.type === "race") this.known.set(message.race.code, message.race);
    if (message.type !== "race_changes") return message;
    const race = this.known.get(message.race_code);
    return race ? this.received({ type: "race", race: applyChanges(race, message) }) : null;
  }
}
