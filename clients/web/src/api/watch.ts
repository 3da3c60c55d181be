import { connection } from "./connection";
import type { ServerMessage, Subject } from "./types";

/**
 * Keeps a watch up through reconnections and passing refusals, and answers the way to end it.
 * `hear` gets the watch's replies, and every push of any watch.
 */
export function keepWatching(
  subject: () => Subject,
  hear: (message: ServerMessage) => void,
): () => void {
  let retry: ReturnType<typeof setTimeout>;
  let ended = false;
  const opened = () => {
    clearTimeout(retry);
    connection.send({ type: "watch", ...subject() }, (reply) => {
      if (ended) return;
      const waitS = reply.type === "error" && reply.error.retry_after_s;
      if (waitS) retry = setTimeout(opened, waitS * 1000);
      else hear(reply);
    });
  };
  const stop = connection.listen({ opened, pushed: hear });
  return () => {
    ended = true;
    stop();
    clearTimeout(retry);
    const watched = subject();
    connection.send({ type: "unwatch", ...("events" in watched ? { events: true } : watched) });
  };
}
