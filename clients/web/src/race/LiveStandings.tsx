import type { Race } from "pyramid-solitaire-client";
import { withSubPath } from "../browser/address";
import { EarlyReview } from "../replay/EarlyReview";
import { listNames } from "../ui/format";
import { Page } from "../ui/Page";
import { TimeUntil } from "../ui/TimeUntil";
import { Countdown } from "./Countdown";
import { HostBar } from "./host/HostBar";
import { JoinNextRound } from "./JoinForm";
import { Lanes } from "./Lanes";
import { QuickRaceButton } from "./QuickLobby";
import { isDone, isLivePlayer } from "./racers";
import { RunningScore } from "./Score";
import { canSeeTables, Tables } from "./Tables";
import { raceSubtitle } from "./text";
import type { Room } from "./useRoom";

export function TimeLeft({ race }: { race: Race }) {
  return (
    <p class="time-left">
      {race.idle_limit_s && "At most "}
      <TimeUntil moment={race.ends_at ?? ""} /> left
    </p>
  );
}

export function IdleLimitNotice({ race }: { race: Race }) {
  if (!race.idle_limit_s) return null;
  return (
    <p class="muted">
      Still playing:{" "}
      {listNames(race.players.filter((racer) => isLivePlayer(racer) && !isDone(racer)))}. A game now
      ends after {race.idle_limit_s} seconds without a move.
    </p>
  );
}

/** A `together` race under way, for spectators and for racers whose game has ended. */
export function LiveStandings({ room }: { room: Room }) {
  const { race, isHost, removed } = room;
  const organising = isHost && race.format === "event";
  return (
    <Page
      title={race.me ? "Waiting for the others" : "Race under way"}
      subtitle={raceSubtitle(race)}
    >
      <div class="panel">
        {(removed || (!race.me && !organising && race.format !== "quick")) && (
          <JoinNextRound room={room} />
        )}
        {!race.me && race.format === "quick" && (
          <div class="warning">
            <p>This race began without you.</p>
            <QuickRaceButton race={race} variant="small primary" label="Find a race" />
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
        <IdleLimitNotice race={race} />
        <Lanes race={race} />
        {race.me && (
          <div class="actions">
            <a class="button" href={withSubPath("/")}>
              Practise while you wait
            </a>
            {race.me.game_id && race.me.moves > 0 && <EarlyReview gameId={race.me.game_id} />}
          </div>
        )}
        <HostBar room={room} />
      </div>
      {canSeeTables(race) && (
        <div class="panel">
          <h2>Their tables</h2>
          <Tables race={race} limit={6} />
        </div>
      )}
      <RunningScore room={room} />
    </Page>
  );
}
