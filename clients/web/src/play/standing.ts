/** Where a finished game leaves its player. */
import { leaderboard, me } from "../api/routes";
import type { Game } from "../api/types";

type Figures = Record<string, string | number | null>;

export async function rankOf(game: Game): Promise<Figures> {
  const { kind, seed, date, passes } = game;
  const rankedWin = kind === "ranked" && game.status === "won";
  if (game.status === "playing" || game.assisted || !(seed || date)) return { Rank: null };
  const board = rankedWin
    ? { board: "fastest" }
    : date
      ? { board: "daily", date }
      : { board: "deal", seed };
  const { my_entry, total } = await leaderboard(passes, { ...board, limit: 1 });
  if (!my_entry) return { Rank: null };
  const earlier = rankedWin ? "Your best" : "First try";
  const name = my_entry.game_id === game.id ? `Rank of ${total.toLocaleString("en")}` : earlier;
  return { [name]: `#${my_entry.rank}` };
}

export async function streakOf(game: Game): Promise<Figures> {
  const stats = (await me.stats())[game.passes];
  return game.kind === "daily" ? { "Day streak": stats.daily_streak } : { Streak: stats.streak };
}
