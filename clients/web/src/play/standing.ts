/** The rank and streak to show for a finished game. */
import type { Game } from "pyramid-solitaire-client";
import { leaderboards, me } from "../api/client";
import { resultTime } from "../ui/format";

type Figures = Record<string, string | number | null>;

export interface Standing {
  /** The rank, keyed by its board's name. */
  rank?: Figures;
  /** Why there is no rank, or a remark about the rank. */
  note?: string;
}

function unrankedReason({ kind, status, assisted, offline, seed, date, version }: Game) {
  if (offline) return "Offline games don’t count for leaderboards or streaks.";
  if (assisted) return "Games with undo or hints don’t count for leaderboards.";
  if (kind === "ranked" && status !== "won") return "Only wins count for the ranked leaderboards.";
  if (!(seed || date)) return "A custom deck has no leaderboard.";
  return kind === "practice" && version < 2 ? "A game with no moves doesn’t count." : undefined;
}

/** `shownMs` is the time that the player's clock showed. */
export async function standingOf(game: Game, shownMs: number | null): Promise<Standing> {
  const { kind, seed, date, passes, elapsed_ms } = game;
  const unranked = unrankedReason(game);
  if (unranked) return { note: unranked };
  const [name, query] =
    kind === "ranked"
      ? ["Fastest wins", { board: "fastest" } as const]
      : date
        ? ["Daily board", { board: "daily", date } as const]
        : ["On this deal", { board: "deal", seed } as const];
  const { my_entry, total } = await leaderboards.get(passes, { ...query, limit: 1 });
  const practice = kind === "practice";
  if (!my_entry) {
    const reason = practice ? "Only a first attempt goes" : "This result is not";
    return { note: `${reason} on the leaderboard.` };
  }
  const notes = [];
  if (practice) notes.push("Practice counts only on this deal’s leaderboard.");
  if (my_entry.game_id !== game.id)
    notes.push(`The rank shown is for your ${practice ? "first attempt" : "best win"}.`);
  else if (practice && shownMs !== elapsed_ms)
    notes.push(
      `It uses the server’s time, ${resultTime(elapsed_ms ?? 0)}, which includes your time away.`,
    );
  const place = `#${my_entry.rank} of ${total.toLocaleString("en")}`;
  if (practice && total === 1)
    return { note: [...notes, "You are the only one on it so far."].join(" ") };
  return { rank: { [name]: place }, note: notes.join(" ") };
}

export async function streakOf({ kind, passes, offline }: Game): Promise<Figures> {
  if (offline) return {};
  const stats = (await me.stats())[passes];
  return kind === "daily" ? { "Day streak": stats.daily_streak } : { "Win streak": stats.streak };
}
