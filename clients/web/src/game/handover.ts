/** The two times that a game on the device becomes another game on the server. */
import { effect } from "@preact/signals";
import { type Game, type Refusal, unreachable } from "pyramid-solitaire-client";
import { connection, down, games, serverNow } from "../api/client";
import { inWords } from "../ui/Failure";
import { showToast } from "../ui/toast";
import { after } from "./known";
import type { Session } from "./session";
import { isOnDeviceOnly, type State } from "./state";

const UNTOUCHED = { awayMs: 5000, inViewMs: 5 * 60_000 };
const PATIENCE_MS = 4000;
const RETRY_MS = 10_000;
/** The page's idea of the server's time can be this far ahead. */
const CLOCK_ERROR_MS = 10_000;
const EARLIEST = Date.UTC(2020, 0, 2);

export const orGiveUp = <T>(request: Promise<T>): Promise<T> =>
  new Promise((resolve, reject) => {
    request.then(resolve, reject);
    setTimeout(() => reject(unreachable()), PATIENCE_MS);
  });

/** The server's clock has run since the deal, which would only spoil the player's time. */
export function wasLeftUntouched(session: Session): boolean {
  const { kind, seed, assisted, started_at } = session.game.value;
  if (kind !== "practice" || !seed || assisted || session.version.value > 0) return false;
  const lain = serverNow() - Date.parse(started_at);
  return lain > UNTOUCHED.inViewMs || lain - session.stopwatch.ms > UNTOUCHED.awayMs;
}

/** The first move on such a game starts it afresh, on the same cards. */
export function restartIfUntouched(session: Session): Promise<void> | undefined {
  if (!wasLeftUntouched(session)) return;
  const game = session.game.value;
  session.stopwatch.ms = 0;
  const offline = { ...game, offline: true, started_at: new Date(serverNow()).toISOString() };
  if (game.offline || down.value) return void session.become(offline);
  return orGiveUp(games.create({ seed: game.seed ?? "", passes: game.passes })).then(
    (fresh) => session.become(fresh),
    () => session.become(offline),
  );
}

function upload({ key, game, queue }: State): Promise<Game> {
  // The device's clock may have been wrong at the deal, and the server takes no time after now.
  const latest = serverNow() - (queue.at(-1)?.atMs ?? 0) - CLOCK_ERROR_MS;
  const startedAt = Math.max(EARLIEST, Math.min(Date.parse(game.started_at), latest));
  return games.import({
    key,
    seed: game.seed ?? "",
    passes: game.passes,
    started_at: new Date(startedAt).toISOString(),
    log: queue.map(({ move, atMs }) => ({ move, at_ms: atMs })),
  });
}

export const awaitsImport = (session: Session): boolean =>
  isOnDeviceOnly(session.game.value) &&
  session.shown.value.status !== "playing" &&
  session.version.value > 0;

/** Hands an offline game in once it has ended, until the answer is called. */
export function importWhenEnded(session: Session): () => void {
  let busy = false;
  let refusals = 0;
  let retry: ReturnType<typeof setTimeout>;
  async function attempt() {
    if (busy || !awaitsImport(session)) return;
    clearTimeout(retry);
    busy = true;
    const state = session.state.peek();
    try {
      const known = state.queue.map(({ move }) => move).reduce(after, state.known);
      session.become(await upload(state), { known, queue: [], resignation: null });
    } catch (error) {
      // The first refusal may only have told the page what time it is, or that its key is gone.
      const { passing, retryAfterMs } = error as Refusal;
      if (passing || ++refusals < 2)
        retry = setTimeout(attempt, Math.max(passing ? RETRY_MS : 0, retryAfterMs));
      else showToast(`An offline game was not counted. ${inWords(error as Error)}`);
    }
    busy = false;
  }
  const stopFollowing = effect(() => void (awaitsImport(session) && queueMicrotask(attempt)));
  const stopListening = connection.listen({ opened: attempt, pushed() {} });
  return () => {
    stopFollowing();
    stopListening();
    clearTimeout(retry);
  };
}
