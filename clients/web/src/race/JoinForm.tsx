import type { ComponentChildren } from "preact";
import { at } from "../browser/address";
import { Failure } from "../ui/Failure";
import { submitting } from "../ui/fields";
import { Icon } from "../ui/Icon";
import { useAction } from "../ui/useAction";
import type { Evening } from "./useEvening";
import { useRacerName } from "./useRacerName";

interface Props {
  evening: Evening;
  join(): Promise<unknown>;
  /** The button's words. */
  children: ComponentChildren;
}

/** Every way to a first seat. A link may be someone's first sight of the game, so it explains. */
export function JoinForm({ evening: { race, club, regular, removed }, join, children }: Props) {
  const name = useRacerName();
  const action = useAction();
  if (race.club_id && club === null)
    return <p class="soft">This race is for the members of a club, but you can watch.</p>;
  if (race.locked && !regular && !removed)
    return <p class="soft">The host has locked this race, but you can watch.</p>;
  return (
    <form class="stack join" onSubmit={submitting(() => action.run(() => name.save().then(join)))}>
      {removed && <p role="status">The host has removed you. You can still watch.</p>}
      {!regular && !removed && (
        <>
          <p>
            Everyone gets the same pyramid. Tap cards that add up to 13, and clear it fastest.{" "}
            <a href={at("/rules")}>How to play</a>
          </p>
          {name.field}
        </>
      )}
      <Failure error={action.error} />
      <button
        type="submit"
        class={removed ? "button" : "button primary"}
        aria-disabled={action.busy}
      >
        <Icon name="flag" />
        {removed ? "Try to join again" : children}
      </button>
    </form>
  );
}

/** For a spectator, while there is no lobby to join. */
export function SeatWish({ evening }: { evening: Evening }) {
  const { race, seatWanted, wantSeat, removed } = evening;
  if (removed) return <p role="status">The host has removed you. You can still watch.</p>;
  if (!seatWanted) {
    const last = race.series.round === race.series.rounds;
    return (
      <JoinForm evening={evening} join={async () => wantSeat(true)}>
        {last ? "Join if they race again" : "Join the next round"}
      </JoinForm>
    );
  }
  return (
    <div class="warning">
      <p role="status">Keep this page open. If another round has a free seat, you get it.</p>
      <button type="button" class="button small" onClick={() => wantSeat(false)}>
        Just watch
      </button>
    </div>
  );
}
