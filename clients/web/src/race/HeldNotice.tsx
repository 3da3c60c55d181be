import type { Race } from "pyramid-solitaire-client";
import { games } from "../api/client";
import { describeHold } from "../play/held";
import { useLoad } from "../ui/useLoad";
import { isDone } from "./racers";

/** Tells the viewer, and nobody else, if their game in this race is held. */
export function HeldNotice({ race: { me, seed_hash } }: { race: Race }) {
  // Only the game says why. A race that is unrated anyway does not even say that it is held.
  const id = seed_hash && me?.unrated_reason && me.cleared && isDone(me) ? me.game_id : null;
  const game = useLoad(async () => (id ? games.get(id) : null), [id]).value;
  return game?.held ? (
    <p class="warning" role="status">
      {describeHold(game)}
    </p>
  ) : null;
}
