import { races } from "../api/routes";
import { at } from "../browser/address";
import { Failure } from "../ui/Failure";
import { submitting } from "../ui/fields";
import { Icon } from "../ui/Icon";
import { useAction } from "../ui/useAction";
import type { RaceProps } from "./SeatControls";
import { useRacerName } from "./useRacerName";

/** A friend's link may be someone's first sight of the game, so this also says how it goes. */
export function JoinForm({ race, accept }: RaceProps) {
  const name = useRacerName();
  const action = useAction();
  const join = async () => {
    await name.save();
    accept(await races.act(race.code, "join"));
  };
  return (
    <form class="stack join" onSubmit={submitting(() => action.run(join))}>
      <p>
        Everyone gets the same pyramid. Tap cards that add up to 13, and clear it fastest.{" "}
        <a href={at("/rules")}>How to play</a>
      </p>
      {name.field}
      <Failure error={action.error} />
      <button type="submit" class="button primary" aria-disabled={action.busy}>
        <Icon name="flag" />
        Join the race
      </button>
    </form>
  );
}
