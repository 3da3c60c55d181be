/** Watches and moves that last through reconnections and passing refusals. */
import type { Transport } from "./connection.js";
import { Refusal } from "./refusal.js";
import type { ClientMessage, Game, ServerMessage, Subject } from "./types.js";

/** Sends a message on each new way to the server, and again when told to wait, until stopped. */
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

/** Answers the way to end the watch. `hear` gets its replies, and every push of any watch. */
export function keepWatching(
  transport: Transport,
  subject: () => Subject,
  hear: (message: ServerMessage) => void,
): () => void {
  const stop = keepSending(transport, () => ({ type: "watch", ...subject() }), hear, hear);
  return () => {
    stop();
    const watched = subject();
    transport.send({ type: "unwatch", ...("events" in watched ? { events: true } : watched) });
  };
}

/** A reader who falls behind gets only the latest snapshot. */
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
      const news = latest as T | Refusal;
      latest = undefined;
      if (news instanceof Refusal) throw news;
      yield news;
      if (isLast(news)) return;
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
        // After a refusal the socket takes no move in this game until it is watched again.
        transport.send({ type: "watch", game_id: game.id });
        reject(new Refusal(reply.error));
      },
    );
  });
}
