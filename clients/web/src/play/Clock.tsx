import { wasLeftUntouched } from "../game/handover";
import type { Session } from "../game/session";
import { clockTime } from "../ui/format";
import { useNow } from "../ui/useNow";

const HURRY_MS = 60_000;
/** A difference this small is the network's, and not time away. */
const SAME_MS = 3000;

/** An ended game's time. In practice, that leaves out the time that its player was away. */
export function finalTime(session: Session): number | null {
  const { game, clearedMs } = session.state.value;
  const { kind, elapsed_ms } = game;
  if (kind !== "practice" || clearedMs === null) return elapsed_ms;
  return elapsed_ms !== null && elapsed_ms - clearedMs < SAME_MS ? elapsed_ms : clearedMs;
}

/** Counts up, and down instead through a timed game's last minute. A `timer` is not announced. */
export function Clock({ session }: { session: Session }) {
  const now = useNow();
  const game = session.shown.value;
  const practice = game.kind === "practice";
  const left = Date.parse(game.expires_at) - now;
  const hurry = session.game.value.status === "playing" && !practice && left <= HURRY_MS;
  let elapsed = practice ? session.stopwatch.ms : now - Date.parse(game.started_at);
  if (game.end_reason) elapsed = finalTime(session) ?? (practice ? 0 : elapsed);
  if (wasLeftUntouched(session)) elapsed = 0;
  return (
    <p
      class={hurry ? "clock hurry" : "clock"}
      role="timer"
      aria-label={hurry ? "Time left" : "Time"}
    >
      {game.end_reason && !game.cleared ? "–:––" : clockTime(hurry ? left + 999 : elapsed)}
    </p>
  );
}
