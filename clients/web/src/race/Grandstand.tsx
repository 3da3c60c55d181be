import type { Race } from "pyramid-solitaire-client";
import { at } from "../browser/address";
import { EarlyReview } from "../replay/EarlyReview";
import { someNames } from "../ui/format";
import { Page } from "../ui/Page";
import { TimeUntil } from "../ui/TimeUntil";
import { Countdown } from "./Countdown";
import { QuickRaceButton } from "./Gathering";
import { HostBar } from "./host/HostBar";
import { SeatWish } from "./JoinForm";
import { Lanes } from "./Lanes";
import { isDone, isReal } from "./racers";
import { RunningScore } from "./Score";
import { mayLookAtTables, Tables } from "./Tables";
import type { Evening } from "./useEvening";
import { leadOf } from "./words";

export function TimeLeft({ race }: { race: Race }) {
  return (
    <p class="time-left">
      {race.idle_limit_s && "At most "}
      <TimeUntil moment={race.ends_at ?? ""} /> left
    </p>
  );
}

export function Awaited({ race }: { race: Race }) {
  if (!race.idle_limit_s) return null;
  return (
    <p class="soft">
      Still playing: {someNames(race.players.filter((racer) => isReal(racer) && !isDone(racer)))}. A
      game now ends after {race.idle_limit_s} seconds without a move.
    </p>
  );
}

/** A `together` race under way, for spectators and for racers whose game has ended. */
export function Grandstand({ evening }: { evening: Evening }) {
  const { race, hosting, removed } = evening;
  const organising = hosting && race.format === "event";
  return (
    <Page title={race.me ? "Waiting for the others" : "Race under way"} lead={leadOf(race)}>
      <div class="panel">
        {(removed || (!race.me && !organising && race.format !== "quick")) && (
          <SeatWish evening={evening} />
        )}
        {!race.me && race.format === "quick" && (
          <div class="warning">
            <p>This race began without you.</p>
            <QuickRaceButton race={race} look="small primary" words="Find a race" />
          </div>
        )}
        {race.status === "countdown" && race.starts_at ? (
          <Countdown startsAt={race.starts_at} />
        ) : (
          <div class="spread">
            <h2>Live standings</h2>
            <TimeLeft race={race} />
          </div>
        )}
        <Awaited race={race} />
        <Lanes race={race} />
        {race.me && (
          <div class="actions">
            <a class="button" href={at("/")}>
              Practise until the result comes
            </a>
            {race.me.game_id && race.me.moves > 0 && <EarlyReview gameId={race.me.game_id} />}
          </div>
        )}
        <HostBar evening={evening} />
      </div>
      {mayLookAtTables(race) && (
        <div class="panel">
          <h2>Their tables</h2>
          <Tables race={race} most={6} />
        </div>
      )}
      <RunningScore evening={evening} />
    </Page>
  );
}
