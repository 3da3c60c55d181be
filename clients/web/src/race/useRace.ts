import { useEffect, useState } from "preact/hooks";
import { connection } from "../api/connection";
import { races } from "../api/routes";
import type { Race, ServerMessage } from "../api/types";
import { type Load, useLoad } from "../ui/useLoad";

/** A race, kept up to date. `accept` takes the answer to an action, ahead of its push. */
export function useRace(typedCode: string): Load<Race> & { accept(race: Race): void } {
  const first = useLoad(() => races.get(typedCode), [typedCode]);
  const [latest, setLatest] = useState<Race | null>(null);
  const code = first.value?.code;
  const accept = (race: Race) =>
    setLatest((known) => (known && known.version > race.version ? known : race));

  useEffect(() => {
    if (!code) return;
    let retry: ReturnType<typeof setTimeout>;
    const pushed = (message: ServerMessage) => {
      if (message.type === "race" && message.race.code === code) accept(message.race);
    };
    const watch = () =>
      connection.send({ type: "watch", race_code: code }, (reply) => {
        if (reply.type !== "error") pushed(reply);
        else if (reply.error.retry_after_s)
          retry = setTimeout(watch, reply.error.retry_after_s * 1000);
      });
    const stop = connection.listen({ opened: watch, pushed });
    return () => {
      stop();
      clearTimeout(retry);
      connection.send({ type: "unwatch", race_code: code });
    };
  }, [code]);

  return { ...first, value: latest ?? first.value, accept };
}
