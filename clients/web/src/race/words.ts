/** What the pages say of a race. Each sentence has to be true for the viewer. */
import type { Race, Series } from "pyramid-solitaire-client";
import { passesInWords } from "../game/passes";
import { counted, ordinal, quoted } from "../ui/format";
import { labelledName } from "../ui/PlayerName";
import { isAlone, isOver, isReal, takesPlayers } from "./racers";

const UNRATED: Record<string, string> = {
  opted_out: "unrated",
  anytime: "unrated",
  typed_seed: "unrated: a chosen seed",
  open_tables: "unrated: open tables",
  no_rivals: "unrated: no rival",
  only_bots: "unrated for you: your rivals are bots",
  idle_rivals: "unrated for you: no rival made a move",
  met_enough: "unrated for you: you have met enough today",
  provisional_rivals: "unrated for you: your rivals are too new",
  outage: "unrated: the service was away for part of it",
  absent: "unrated for you: you were away",
};

function ratingTerm(race: Race): string {
  const reason = race.me?.unrated_reason;
  if (reason === "no_rivals" && takesPlayers(race)) return "unrated until a rival joins";
  if (reason === "only_bots" && isAlone(race)) return "unrated: against the computer";
  if (race.players.some((racer) => racer.unrated_reason === "outage")) return UNRATED.outage ?? "";
  if (reason) return UNRATED[reason] ?? "unrated";
  const open = takesPlayers(race) && !race.me;
  const moves = open || race.players.some((racer) => !racer.unrated_reason);
  return race.rated && moves ? "rated" : "unrated";
}

export const timeLimit = (seconds: number): string =>
  seconds % 60 ? counted(seconds, "second") : counted(seconds / 60, "minute");

/** "Round 2 of 5". Null for a race that stands alone so far. */
export function roundOf({ series: { round, rounds } }: Race): string | null {
  if (rounds && rounds > 1) return `Round ${round} of ${rounds}`;
  return round > 1 ? `Round ${round}` : null;
}

function dealTerm({ difficulty, asked_difficulty }: Race): string | null {
  const instead = asked_difficulty === "hard" && difficulty === "medium";
  return difficulty && `${difficulty} deal${instead ? " (too few hard ones)" : ""}`;
}

export const termsOf = (race: Race): string =>
  [
    roundOf(race),
    passesInWords(race.passes),
    dealTerm(race),
    timeLimit(race.time_limit_s),
    ratingTerm(race),
  ]
    .filter(Boolean)
    .join(" · ");

/** Under a heading that is not the race's title. */
export const leadOf = (race: Race): string =>
  (race.title ? `${quoted(race.title)} · ` : "") + termsOf(race);

export function hostName({ players, host_id }: Race): string {
  const host = players.find(({ id }) => id === host_id);
  return host ? quoted(host.name) : "the host";
}

/** One who had only recordings to race, and came first. */
function feat({ players, rivals }: Race): string {
  if (players.length > 2) return "You came 1st!";
  return rivals.length ? "You beat the computer!" : "You beat the ghost!";
}

export function headlineOf(race: Race): string {
  const { me, players, winner_id } = race;
  const ranked = players.filter(({ rank }) => rank);
  const [first] = ranked;
  if (!first) return "Nobody raced";
  const winner = first.id === winner_id ? first : null;
  if (!me?.rank && !isReal(first) && first.cleared) return `${labelledName(first)} came 1st`;
  if (me?.rank === 1 && me.cleared && isAlone(race)) return feat(race);
  const [played, ...others] = ranked.filter(({ moves }) => moves);
  if (!me?.rank && played && !others.length) return `Only ${quoted(played.name)} played`;
  if (!me?.rank) return winner ? `${quoted(winner.name)} won the race` : "No winner this time";
  if (me.id === winner?.id) return "You won the race!";
  if (ranked.length === 1)
    return me.status === "won" ? "Cleared, with no rival" : "You raced alone";
  if (!me.moves) return "You made no move";
  if (!first.cleared) return "Nobody cleared a card";
  if (ranked.every(({ id, moves }) => id === me.id || !moves)) return "No rival made a move";
  return `You came ${ordinal(me.rank)}`;
}

/** Whether the series ends with this race, and is more than this race. */
export const isFinal = (race: Race, series?: Series): series is Series =>
  isOver(race) &&
  Boolean(series?.finished && series.latest_code === race.code && series.race_codes.length > 1);

export function finalHeadline({ standings }: Series, viewerId: string | null): string {
  const first = standings.filter(({ rank, points }) => rank === 1 && points > 0);
  const [champion] = first;
  const mine = standings.find(({ player }) => player.id === viewerId);
  if (!champion || standings.length < 2) return "The series is over";
  if (first.length > 1) return "The series ends in a tie";
  if (!mine) return `${quoted(champion.player.name)} won the series`;
  return mine === champion ? "You won the series!" : `You came ${ordinal(mine.rank)} in the series`;
}
