import type { Race } from "../api/types";
import { clockTime } from "../ui/format";
import { Page } from "../ui/Page";
import { useNow } from "../ui/useNow";
import { Countdown } from "./Countdown";
import { Lanes } from "./Lanes";
import { termsOf } from "./racers";

/** A `together` race under way, for spectators and for racers whose game has ended. */
export function Grandstand({ race }: { race: Race }) {
  const left = Date.parse(race.ends_at ?? "") - useNow(500);
  return (
    <Page title={race.me ? "Waiting for the others" : "Race under way"} lead={termsOf(race)}>
      <div class="panel">
        {race.status === "countdown" && race.starts_at ? (
          <Countdown startsAt={race.starts_at} />
        ) : (
          <div class="spread">
            <h2>Live standings</h2>
            <p role="timer">{clockTime(left)} left</p>
          </div>
        )}
        <Lanes race={race} />
        {!race.me && (
          <p class="soft">You are watching. Stay for the finish, and you can join the rematch.</p>
        )}
      </div>
    </Page>
  );
}
