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
  if (offline) return "Played offline, so it is on no board and in no streak.";
  if (assisted) return "With undo or hints, so it is on no board.";
  if (kind === "ranked" && status !== "won") return "Only a win goes on the ranked boards.";
  if (!(seed || date)) return "A deck of your own has no board.";
  return kind === "practice" && version < 2 ? "With no move, it counts for nothing." : undefined;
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
    return { note: `${reason} on the board.` };
  }
  const notes = [];
  if (practice) notes.push("Practice counts only on its deal’s own board.");
  if (my_entry.game_id !== game.id)
    notes.push(`The place is your ${practice ? "first attempt" : "best win"}’s.`);
  else if (practice && shownMs !== elapsed_ms)
    notes.push(
      `That keeps the server’s time, ${resultTime(elapsed_ms ?? 0)}, with your time away.`,
    );
  const place = `#${my_entry.rank} of ${total.toLocaleString("en")}`;
  if (practice && total === 1) return { note: [...notes, "You are alone there so far."].join(" ") };
  return { rank: { [name]: place }, note: notes.join(" ") };
}

export async function streakOf({ kind, passes, offline }: Game): Promise<Figures> {
  if (offline) return {};
  const stats = (await me.stats())[passes];
  return kind === "daily" ? { "Day streak": stats.daily_streak } : { "Win streak": stats.streak };
}
