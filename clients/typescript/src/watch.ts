/** Watches and moves that are resent after a reconnect or a temporary error. */
import type { Transport } from "./connection.js";
import { Refusal } from "./refusal.js";
import type { ClientMessage, Game, ServerMessage, Subject } from "./types.js";

/** Resends a message after each reconnect and `retry_after_s`. Returns a function that stops it. */
function keepSending(
  transport: Transport,
  message: () => ClientMessage,
  onReply: (reply: ServerMessage) => void,
  pushed: (message: ServerMessage) => void = () => {},
): () => void {
  let retry: ReturnType<typeof setTimeout>;
  let ended = false;
  const opened = () => {
    clearTimeout(retry);
    transport.send(message(), (reply) => {
      if (ended) return;
      const waitS = reply.type === "error" && reply.error.retry_after_s;
      if (waitS) retry = setTimeout(opened, waitS * 1000);
      else onReply(reply);
    });
  };
  const stop = transport.listen({ opened, pushed });
  return () => {
    ended = true;
    stop();
    clearTimeout(retry);
  };
}

/**
 * Watches a subject across reconnects, and returns a function that ends the watch. `onMessage` gets
 * the replies to this watch, and the pushes of every watch on the transport.
 */
export function keepWatching(
  transport: Transport,
  subject: () => Subject,
  onMessage: (message: ServerMessage) => void,
): () => void {
  const stop = keepSending(
    transport,
    () => ({ type: "watch", ...subject() }),
    onMessage,
    onMessage,
  );
  return () => {
    stop();
    const watched = subject();
    transport.send({ type: "unwatch", ...("events" in watched ? { events: true } : watched) });
  };
}

/** Yields a subject's snapshots. A slow reader skips to the latest one. */
export async function* follow<T>(
  transport: Transport,
  subject: Subject,
  pick: (message: ServerMessage) => T | false,
  isLast: (snapshot: T) => boolean,
): AsyncGenerator<T> {
  let latest: T | Refusal | undefined;
  let wake = () => {};
  const stop = keepWatching(
    transport,
    () => subject,
    (message) => {
      latest = message.type === "error" ? new Refusal(message.error) : pick(message) || latest;
      if (latest) wake();
    },
  );
  try {
    for (;;) {
      if (!latest) {
        await new Promise<void>((resolve) => {
          wake = resolve;
        });
      }
      const next = latest as T | Refusal;
      latest = undefined;
      if (next instanceof Refusal) throw next;
      yield next;
      if (isLast(next)) return;
    }
  } finally {
    stop();
  }
}

export function playMove(transport: Transport, game: Game, move: string): Promise<Game> {
  const message = { type: "move", game_id: game.id, move, version: game.version } as const;
  return new Promise((resolve, reject) => {
    const stop = keepSending(
      transport,
      () => message,
      (reply) => {
        stop();
        if (reply.type === "game") resolve(reply.game);
        if (reply.type !== "error") return;
        // After an error, the socket refuses this game's moves until the game is watched again.
        transport.send({ type: "watch", game_id: game.id });
        reject(new Refusal(reply.error));
      },
    );
  });
}
