import { wasLeftUntouched } from "../game/restart";
import type { Session } from "../game/session";
import { clockTime } from "../ui/format";
import { useNow } from "../ui/useNow";

export const COUNT_DOWN_FROM_MS = 60_000;
/** A smaller gap between the server's time and the practice clock is latency, not time away. */
const LATENCY_ALLOWANCE_MS = 3000;

/** An ended game's time. For a practice game, it excludes the time that the player was away. */
export function finalTime(session: Session): number | null {
  const { game, clearedMs } = session.state.value;
  const { kind, elapsed_ms } = game;
  if (kind !== "practice" || clearedMs === null) return elapsed_ms;
  return elapsed_ms !== null && elapsed_ms - clearedMs < LATENCY_ALLOWANCE_MS
    ? elapsed_ms
    : clearedMs;
}

/**
 * Counts up, or down in a timed game's last minute and whenever `countsDown`. Screen readers do not
 * announce a `timer`.
 */
export function Clock({ session, countsDown }: { session: Session; countsDown?: boolean }) {
  const now = useNow();
  const game = session.shown.value;
  const practice = game.kind === "practice";
  const left = Date.parse(game.expires_at) - now;
  const lastMinute =
    session.game.value.status === "playing" &&
    !practice &&
    (countsDown || left <= COUNT_DOWN_FROM_MS);
  let elapsed = practice ? session.stopwatch.ms : now - Date.parse(game.started_at);
  if (game.end_reason) elapsed = finalTime(session) ?? (practice ? 0 : elapsed);
  if (wasLeftUntouched(session)) elapsed = 0;
  return (
    <p
      class={lastMinute ? "clock last-minute" : "clock"}
      role="timer"
      aria-label={lastMinute ? "Time left" : "Time"}
    >
      {game.end_reason && !game.cleared ? "–:––" : clockTime(lastMinute ? left + 999 : elapsed)}
    </p>
  );
}
