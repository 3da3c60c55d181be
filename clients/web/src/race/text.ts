/** Headlines and summaries of a race, worded for the viewer. */
import type { Race, Series } from "pyramid-solitaire-client";
import { describePasses } from "../game/passes";
import { isolateName, ordinal, pluralize } from "../ui/format";
import { labelledName } from "../ui/PlayerName";
import { acceptsPlayers, hasOnlyRecordedRivals, isLivePlayer, isOver } from "./racers";

const UNRATED_LABELS: Record<string, string> = {
  opted_out: "unrated",
  anytime: "unrated",
  typed_seed: "unrated: a chosen seed",
  open_tables: "unrated: open tables",
  no_rivals: "unrated: no rival",
  only_bots: "unrated for you: your rivals are bots",
  idle_rivals: "unrated for you: no rival made a move",
  met_enough: "unrated for you: too many races with these rivals today",
  provisional_rivals: "unrated for you: new rivals can’t lift a rating above 1,200",
  outage: "unrated: the service was down for part of it",
  absent: "unrated for you: you were away",
  held: "unrated for you: your result was put on hold",
  held_rivals: "unrated for you: no rival’s result could be rated",
};

function ratingLabel(race: Race): string {
  const reason = race.me?.unrated_reason;
  if (reason === "no_rivals" && acceptsPlayers(race)) return "unrated until a rival joins";
  if (reason === "only_bots" && hasOnlyRecordedRivals(race)) return "unrated: against the computer";
  if (race.players.some((racer) => racer.unrated_reason === "outage"))
    return UNRATED_LABELS.outage ?? "";
  if (reason) return UNRATED_LABELS[reason] ?? "unrated";
  const open = acceptsPlayers(race) && !race.me;
  const moves = open || race.players.some((racer) => !racer.unrated_reason);
  return race.rated && moves ? "rated" : "unrated";
}

export const formatTimeLimit = (seconds: number): string =>
  seconds % 60 ? pluralize(seconds, "second") : pluralize(seconds / 60, "minute");

/** "Round 2 of 5", or null if the race is the only round so far. */
export function roundLabel({ series: { round, rounds } }: Race): string | null {
  if (rounds && rounds > 1) return `Round ${round} of ${rounds}`;
  return round > 1 ? `Round ${round}` : null;
}

function dealLabel({ difficulty, asked_difficulty }: Race): string | null {
  const substituted = asked_difficulty === "hard" && difficulty === "medium";
  return difficulty && `${difficulty} deal${substituted ? " (too few hard ones)" : ""}`;
}

export const raceSummary = (race: Race): string =>
  [
    roundLabel(race),
    describePasses(race.passes),
    dealLabel(race),
    formatTimeLimit(race.time_limit_s),
    ratingLabel(race),
  ]
    .filter(Boolean)
    .join(" · ");

/** The race's title and summary, for use under the page's heading. */
export const raceSubtitle = (race: Race): string =>
  (race.title ? `${isolateName(race.title)} · ` : "") + raceSummary(race);

export function hostName({ players, host_id }: Race): string {
  const host = players.find(({ id }) => id === host_id);
  return host ? isolateName(host.name) : "the host";
}

/** The headline for a player who beat only computer players and ghosts. */
function recordedRivalsHeadline({ players, rivals }: Race): string {
  if (players.length > 2) return "You came 1st!";
  return rivals.length ? "You beat the computer!" : "You beat the ghost!";
}

export function raceHeadline(race: Race): string {
  const { me, players, winner_id } = race;
  const ranked = players.filter(({ rank }) => rank);
  const [first] = ranked;
  if (!first) return "Nobody raced";
  const winner = first.id === winner_id ? first : null;
  if (!me?.rank && !isLivePlayer(first) && first.cleared) return `${labelledName(first)} came 1st`;
  if (me?.rank === 1 && me.cleared && hasOnlyRecordedRivals(race))
    return recordedRivalsHeadline(race);
  const [played, ...others] = ranked.filter(({ moves }) => moves);
  if (!me?.rank && played && !others.length) return `Only ${isolateName(played.name)} played`;
  if (!me?.rank) return winner ? `${isolateName(winner.name)} won the race` : "No winner this time";
  if (me.id === winner?.id) return "You won the race!";
  if (ranked.length === 1)
    return me.status === "won" ? "Cleared, with no rival" : "You raced alone";
  if (!me.moves) return "You made no move";
  if (!first.cleared) return "Nobody cleared a card";
  if (ranked.every(({ id, moves }) => id === me.id || !moves)) return "No rival made a move";
  return `You came ${ordinal(me.rank)}`;
}

/** Whether this race ends a series of more than one round. */
export const endsSeries = (race: Race, series?: Series): series is Series =>
  isOver(race) &&
  Boolean(series?.finished && series.latest_code === race.code && series.race_codes.length > 1);

export function seriesHeadline({ standings }: Series, viewerId: string | null): string {
  const first = standings.filter(({ rank, points }) => rank === 1 && points > 0);
  const [champion] = first;
  const mine = standings.find(({ player }) => player.id === viewerId);
  if (!champion || standings.length < 2) return "The series is over";
  if (first.length > 1) return "The series ends in a tie";
  if (!mine) return `${isolateName(champion.player.name)} won the series`;
  return mine === champion ? "You won the series!" : `You came ${ordinal(mine.rank)} in the series`;
}
