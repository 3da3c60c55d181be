/** Which board an address means. */
import type { BoardQuery, Passes } from "pyramid-solitaire-client";
import { serverNow } from "../api/client";

type BoardName = NonNullable<BoardQuery["board"]>;

interface About {
  name: string;
  about: string;
  periods?: true;
  ofClub?: true;
}

export const BOARDS: Record<BoardName, About> = {
  points: {
    name: "Points",
    about: "From the club’s races on secret deals: each member’s best five a day.",
    periods: true,
    ofClub: true,
  },
  fastest: { name: "Fastest", about: "Each player’s quickest ranked win.", periods: true },
  fewest_moves: {
    name: "Fewest moves",
    about: "Each player’s shortest ranked win.",
    periods: true,
  },
  wins: { name: "Wins", about: "Ranked games won.", periods: true },
  streak: { name: "Ranked streak", about: "The longest runs of ranked wins." },
  rating: { name: "Rating", about: "Earned in races on secret deals." },
  daily: { name: "Daily", about: "The daily deal: most cards, then least time." },
  deal: { name: "Deal", about: "First attempts on one seed, by the server’s time." },
};
export const PERIODS = {
  all: "All time",
  month: "This month",
  last_month: "Last month",
  week: "This week",
  last_week: "Last week",
  day: "Today",
};
export const PLAYERS = { people: "People", friends: "Friends", bots: "Bots", all: "Everyone" };

export interface Filter {
  board: BoardName;
  period?: keyof typeof PERIODS;
  players?: keyof typeof PLAYERS;
  date?: string;
  seed?: string;
  club?: string;
  around?: string;
}

export interface View {
  passes: Passes;
  filter: Filter;
}

const DAY_MS = 86_400_000;
const ID = /^[a-z0-9]{15}/;

const daysAgo = (days: number) => new Date(serverNow() - days * DAY_MS).toISOString().slice(0, 10);
export const today = () => daysAgo(0);

/** Only what the board takes is read from the address, and only that is written back. */
export function filterOf(query: Record<string, string | undefined>): Filter {
  const known = <T extends object>(value: string | undefined, among: T) =>
    value !== undefined && Object.hasOwn(among, value) ? (value as keyof T) : undefined;
  const club = ID.exec(query.club ?? "")?.[0];
  const asked = known(query.board, BOARDS);
  const board = asked && (club || !BOARDS[asked].ofClub) ? asked : "fastest";
  return {
    board,
    period: BOARDS[board].periods && known(query.period, PERIODS),
    players: known(query.players, PLAYERS),
    date: board === "daily" ? query.date?.trim() || undefined : undefined,
    seed: board === "deal" ? query.seed?.trim() || undefined : undefined,
    club,
    around: ID.exec(query.around ?? "")?.[0],
  };
}

export function boardPath(passes: Passes, query: Record<string, string | undefined>): string {
  const given = Object.entries(filterOf(query)).filter(([, value]) => value);
  return `/leaderboards/${passes}?${new URLSearchParams(given)}`;
}

export function queryOf({ period, ...rest }: Filter): BoardQuery {
  if (period === "last_week") return { ...rest, period: "week", date: daysAgo(7) };
  if (period !== "last_month") return { ...rest, period };
  return { ...rest, period: "month", date: daysAgo(Number(today().slice(8))) };
}
