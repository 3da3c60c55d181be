import { nullIfMissing } from "pyramid-solitaire-client";
import { races } from "../api/client";
import { at, useAddress } from "../browser/address";
import { dealPath } from "../play/deals";
import { ActionButton } from "../ui/ActionButton";
import { Failure } from "../ui/Failure";
import { someNames } from "../ui/format";
import { Icon } from "../ui/Icon";
import { showToast } from "../ui/toast";
import { useAction } from "../ui/useAction";
import { useAlarm } from "../ui/useTitle";
import { QuickRaceButton } from "./Gathering";
import { JoinForm, SeatWish } from "./JoinForm";
import { isReal } from "./racers";
import { NO_GHOST, raceGhosts } from "./rivals/starting";
import { startsItself } from "./StartControls";
import type { Evening } from "./useEvening";

/** The way on from a result. A `pinned` one is at an address that does not follow the rounds. */
export function NextRound({ evening, pinned }: { evening: Evening; pinned?: boolean }) {
  const { race, next, series, hosting, removed, accept } = evening;
  const { route } = useAddress();
  const action = useAction();
  useAlarm(next && !removed ? "The next round is open" : null);
  const last = series?.finished || race.series.round === race.series.rounds;
  const event = race.format === "event";
  const address = `/race/${race.series.code}`;

  const open = async (how: "rematch" | "next") => {
    const round = await races.act(race.code, how);
    if (pinned) route(address);
    else accept(round);
  };
  const button = (words: string, how: "rematch" | "next", look = "primary") => (
    <button
      type="button"
      class={`button ${look}`}
      aria-disabled={action.busy}
      onClick={() => action.run(() => open(how))}
    >
      {look && <Icon name={how === "next" ? "flag" : "recycle"} />}
      {words}
    </button>
  );

  if (race.ghosts.length && race.players.filter(isReal).length < 2) {
    const board = new URLSearchParams({ board: "deal", seed: race.seed ?? "" });
    const again = async () => {
      const path = await raceGhosts(race.ghosts).catch(nullIfMissing);
      if (!path) showToast(NO_GHOST);
      route(path ?? dealPath(race.seed ?? "", race.passes));
    };
    return (
      <div class="actions">
        <ActionButton look="primary" does={again}>
          <Icon name="ghost" />
          {race.me ? "Race it again" : "Race this ghost"}
        </ActionButton>
        <a class="button" href={at(`/leaderboards/${race.passes}?${board}`)}>
          Best on this deal
        </a>
      </div>
    );
  }
  const quick = race.format === "quick";
  if (quick && !race.me) return <QuickRaceButton race={race} look="primary" words="Find a race" />;
  if (pinned && (race.rematch_code || event)) {
    return (
      <a class="button primary" href={at(address)}>
        Go to the latest round
      </a>
    );
  }
  if (event && hosting && !next) {
    return (
      <>
        <div class="actions">
          {last ? button("Host another series", "rematch") : button("Start the next round", "next")}
          {!last && button("Open its lobby first", "rematch", "")}
        </div>
        <Failure error={action.error} />
      </>
    );
  }
  if (removed || (event && !race.me)) return <SeatWish evening={evening} />;
  if (event && !next) {
    return (
      <p class="soft" role="status">
        {last
          ? "That was the last round."
          : "Waiting for the host to start the next round. Stay, and you keep your seat."}
      </p>
    );
  }
  if (!race.me && !hosting) {
    return (
      <JoinForm evening={evening} join={() => open("rematch")}>
        Join a rematch
      </JoinForm>
    );
  }
  const again = last ? "Play again" : (race.rounds ?? 0) > 1 ? "Next round" : "Rematch";
  return (
    <>
      {button(next ? "Join the next round" : again, "rematch")}
      {quick && <QuickRaceButton race={race} words="Find new rivals" />}
      <p class="soft" role="status" hidden={!next?.players.length}>
        {next && `In already: ${someNames(next.players)}. `}
        {next && startsItself(next)}
      </p>
      <Failure error={action.error} />
    </>
  );
}
