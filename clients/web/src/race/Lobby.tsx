import { useState } from "preact/hooks";
import { races } from "../api/client";
import { withSubPath } from "../browser/address";
import { clubPath } from "../clubs/paths";
import { describeClubRace } from "../clubs/scoring";
import { mayStartRace } from "../notifications/startSignal";
import { ActionButton } from "../ui/ActionButton";
import { Confirm } from "../ui/Confirm";
import { Page } from "../ui/Page";
import { HeldNotice } from "./HeldNotice";
import { HostBar } from "./host/HostBar";
import { Invitation } from "./Invitation";
import { JoinForm, RemovedNotice } from "./JoinForm";
import { Placings } from "./Placings";
import { acceptsPlayers, hasFreeSeat, isDone, isLivePlayer } from "./racers";
import { RunningScore } from "./Score";
import { Seats } from "./Seats";
import { StartControls } from "./StartControls";
import { StartSignalNote } from "./StartSignalNote";
import { raceSubtitle } from "./text";
import type { Room } from "./useRoom";

function Leave({ room: { race, accept } }: { room: Room }) {
  const [confirming, setConfirming] = useState(false);
  const leave = () => races.act(race.code, "leave").then(accept);
  if (race.players.filter(isLivePlayer).length > 1 || race.format === "event") {
    return (
      <ActionButton variant="small" onClick={leave}>
        Leave
      </ActionButton>
    );
  }
  return (
    <>
      <button type="button" class="button small" onClick={() => setConfirming(true)}>
        Leave
      </button>
      {confirming && (
        <Confirm
          title="Leave, and cancel the race?"
          yes="Cancel the race"
          no="Stay"
          onYes={leave}
          onClose={() => setConfirming(false)}
        >
          Nobody else has a seat, so nobody will be able to play it.
        </Confirm>
      )}
    </>
  );
}

function ClubNote({ room: { race, club } }: { room: Room }) {
  if (!club) return null;
  return (
    <p class="muted breakable">
      A race of{" "}
      <a href={withSubPath(clubPath(club.id, race.passes))}>
        <bdi>{club.name}</bdi>
      </a>
      . {describeClubRace(club, race)}
    </p>
  );
}

function titleOf({ race, hasHadSeat, isHost }: Room, canJoin: boolean): string {
  if (race.club_id && race.start === "together") return "Club race";
  if (canJoin && !(hasHadSeat || isHost || race.locked || race.club_id))
    return "You’re invited to a race";
  if (race.start === "together") return "Race lobby";
  return race.players.some(isDone) ? "The result so far" : "Anytime race";
}

/** The page of a `together` race before it starts, or an `anytime` race until it finishes. */
export function Lobby({ room }: { room: Room }) {
  const { race, isHost, removed, accept } = room;
  const organising = isHost && race.format === "event";
  const canJoin = !race.me && !removed && acceptsPlayers(race) && hasFreeSeat(race);
  return (
    <Page title={titleOf(room, canJoin)} subtitle={raceSubtitle(race)} wide>
      <div class="columns">
        <div class="panel lobby">
          {removed && <RemovedNotice room={room} />}
          <HeldNotice race={race} />
          {canJoin && !organising && (
            <JoinForm
              room={room}
              join={() => mayStartRace(races.act(race.code, "join")).then(accept)}
            >
              Join the race
            </JoinForm>
          )}
          {!race.me && !canJoin && !organising && !removed && (
            <p class="muted">No seat is free, but you can watch.</p>
          )}
          <div class="spread">
            <h2>Racers</h2>
            <p class="muted">
              {race.players.length} of {race.max_players} seats{race.locked && " · locked"}
            </p>
          </div>
          {race.start === "together" ? <Seats race={race} /> : <Placings race={race} />}
          {race.seed && (
            <p class="muted">
              Seed: <bdi class="seed">{race.seed}</bdi>
            </p>
          )}
          {race.verdict === "unwinnable" && (
            <p class="failure">This deal can’t be cleared. Whoever takes the most cards wins.</p>
          )}
          <ClubNote room={room} />
          {race.open_tables && (
            <p class="muted">Open tables: anyone can see every racer’s cards.</p>
          )}
          <StartControls room={room} />
          {race.me && !race.me.game_id && (
            <div class="actions">
              <Leave room={room} />
            </div>
          )}
          <HostBar room={room} />
          {race.me && race.start === "together" && !isHost && <StartSignalNote />}
        </div>
        <div class="stack">
          <RunningScore room={room} />
          {acceptsPlayers(race) && !removed && !(race.club_id && !room.club) && (
            <Invitation room={room} />
          )}
        </div>
      </div>
    </Page>
  );
}
