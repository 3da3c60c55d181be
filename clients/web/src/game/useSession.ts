import { useEffect, useMemo } from "preact/hooks";
import { connection } from "../api/connection";
import type { Game } from "../api/types";
import { Session } from "./session";

const open = new Map<string, { session: Session; users: number }>();

/** A session outlives its page until its last move is answered, so leaving offline loses none. */
export function useSession(game: Game): Session {
  const held = useMemo(() => {
    const held = open.get(game.id) ?? { session: new Session(connection, game), users: 0 };
    open.set(game.id, held);
    held.users++;
    return held;
  }, [game.id]);

  useEffect(
    () => async () => {
      await held.session.drained();
      if (--held.users > 0) return;
      held.session.close();
      open.delete(held.session.id);
    },
    [held],
  );
  return held.session;
}
