import { games, serverDown, serverNow } from "../api/client";
import { withTimeout } from "../api/timeout";
import type { Session } from "./session";

const MAX_UNTOUCHED = { awayMs: 5000, inViewMs: 5 * 60_000 };

/** Whether a practice deal has had no move for so long that its server time would be unfair. */
export function wasLeftUntouched(session: Session): boolean {
  const { kind, seed, assisted, started_at } = session.game.value;
  if (kind !== "practice" || !seed || assisted || session.version.value > 0) return false;
  const sinceDealMs = serverNow() - Date.parse(started_at);
  return (
    sinceDealMs > MAX_UNTOUCHED.inViewMs ||
    sinceDealMs - session.stopwatch.ms > MAX_UNTOUCHED.awayMs
  );
}

/** Replaces an untouched game with a new one on the same cards, to reset the server's clock. */
export function restartIfUntouched(session: Session): Promise<void> | undefined {
  if (!wasLeftUntouched(session)) return;
  const game = session.game.value;
  session.stopwatch.ms = 0;
  const offline = { ...game, offline: true, started_at: new Date(serverNow()).toISOString() };
  if (game.offline || serverDown.value) return void session.switchTo(offline);
  return withTimeout(games.create({ seed: game.seed ?? "", passes: game.passes })).then(
    (fresh) => session.switchTo(fresh),
    () => session.switchTo(offline),
  );
}
