/** Whose races give a club's points, in words. */
import type { Club } from "pyramid-solitaire-client";

export const SCORING_HOSTS = [
  { value: "members", name: "Any member" },
  { value: "admins", name: "Admins" },
  { value: "owner", name: "Only me" },
] as const;

const HOST_NAMES = { members: "any member", admins: "an admin", owner: "the owner" };

export const scoringRule = ({ scoring_hosts }: Club): string =>
  `Races score when ${HOST_NAMES[scoring_hosts]} opens them.`;

export const opensScoringRaces = ({ role, scoring_hosts }: Club): boolean =>
  role === "owner" ||
  scoring_hosts === "members" ||
  (role === "admin" && scoring_hosts === "admins");

interface Terms {
  gives_club_points: boolean;
  open_tables: boolean;
  seed: string | null;
}

/** What a club's race counts for, said before it is played. */
export function describeClubRace(club: Club, race: Terms): string {
  const boards = "Its games stay off the public leaderboards.";
  if (race.gives_club_points)
    return `It scores for the club’s points if two people play. ${boards}`;
  if (race.open_tables || race.seed)
    return `With ${race.open_tables ? "open tables" : "a chosen seed"}, it scores no club points. ${boards}`;
  return `It scores no club points. ${scoringRule(club)} ${boards}`;
}

/** The same, for a race that the viewer is about to open on a secret deal. */
export const describeNewClubRace = (club: Club, open_tables: boolean): string =>
  describeClubRace(club, {
    gives_club_points: opensScoringRaces(club) && !open_tables,
    open_tables,
    seed: null,
  });
