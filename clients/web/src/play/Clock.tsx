import type { Game } from "../api/types";
import { clockTime } from "../ui/format";
import { useNow } from "../ui/useNow";

const HURRY_MS = 60_000;

/** Counts up, and down instead through a timed game's last minute. A `timer` is not announced. */
export function Clock({ game }: { game: Game }) {
  const now = useNow();
  const left = Date.parse(game.expires_at) - now;
  const hurry = game.status === "playing" && game.kind !== "practice" && left <= HURRY_MS;
  const elapsed = game.elapsed_ms ?? now - Date.parse(game.started_at);
  return (
    <p
      class={hurry ? "clock hurry" : "clock"}
      role="timer"
      aria-label={hurry ? "Time left" : "Time"}
    >
      {clockTime(hurry ? left + 999 : elapsed)}
    </p>
  );
}
