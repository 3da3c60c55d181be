import type { Race, Racer } from "../api/types";
import { passesInWords } from "../game/passes";
import { PLACES } from "../game/table";
import { counted, resultTime } from "../ui/format";

const RIVAL_COLOURS = 5;

/** The viewer has the first colour. The others go by id, so that overtaking changes none. */
export function colourOf(race: Race, racer: Racer): string {
  const order = race.players
    .map(({ id }) => id)
    .filter((id) => id !== race.me?.id)
    .sort()
    .indexOf(racer.id);
  return `var(--racer-${order < 0 ? 0 : 1 + (order % RIVAL_COLOURS)})`;
}

/** The race with only the viewer and the leading rivals: by default, a colour for each. */
export function withBestRivals(race: Race, count = RIVAL_COLOURS): Race {
  const rivals = race.players.filter(({ id }) => id !== race.me?.id);
  return { ...race, players: race.players.filter((racer) => rivals.indexOf(racer) < count) };
}

export function scoreOf({ status, cleared, elapsed_ms, rank }: Racer): string {
  if (rank === null) return "not started";
  return status === "won" ? resultTime(elapsed_ms ?? 0) : `${cleared} of ${PLACES}`;
}

export function termsOf({ passes, time_limit_s, rated }: Race): string {
  const limit =
    time_limit_s % 60 ? counted(time_limit_s, "second") : counted(time_limit_s / 60, "minute");
  return `${passesInWords(passes)} · ${limit} · ${rated ? "rated" : "unrated"}`;
}

export const isOver = ({ status }: Race): boolean =>
  status === "finished" || status === "cancelled";

/** Whether the viewer has a game in this race that has not ended. */
export const isRacing = ({ me }: Race): boolean =>
  Boolean(me?.game_id) && (me?.status === "waiting" || me?.status === "playing");
