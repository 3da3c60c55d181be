import { useState } from "preact/hooks";
import { races } from "../api/client";
import { at } from "../browser/address";
import { clubPath } from "../clubs/paths";
import { ActionButton } from "../ui/ActionButton";
import { Confirm } from "../ui/Confirm";
import { Page } from "../ui/Page";
import { HostBar } from "./host/HostBar";
import { Invitation } from "./Invitation";
import { JoinForm } from "./JoinForm";
import { Placings } from "./Placings";
import { hasFreeSeat, isDone, isReal, takesPlayers } from "./racers";
import { RunningScore } from "./Score";
import { Seats } from "./Seats";
import { StartControls } from "./StartControls";
import type { Evening } from "./useEvening";
import { leadOf } from "./words";

function Leave({ evening: { race, accept } }: { evening: Evening }) {
  const [asking, setAsking] = useState(false);
  const leave = () => races.act(race.code, "leave").then(accept);
  if (race.players.filter(isReal).length > 1 || race.format === "event") {
    return (
      <ActionButton look="small" does={leave}>
        Leave
      </ActionButton>
    );
  }
  return (
    <>
      <button type="button" class="button small" onClick={() => setAsking(true)}>
        Leave
      </button>
      {asking && (
        <Confirm
          title="Leave, and cancel the race?"
          yes="Cancel the race"
          no="Stay"
          onYes={leave}
          onClose={() => setAsking(false)}
        >
          Nobody else has a seat, so nobody will be able to play it.
        </Confirm>
      )}
    </>
  );
}

function ClubNote({ evening: { race, club } }: { evening: Evening }) {
  if (!club) return null;
  const scores = race.seed_hash && !race.open_tables;
  return (
    <p class="soft breakable">
      A race of{" "}
      <a href={at(clubPath(club.id))}>
        <bdi>{club.name}</bdi>
      </a>
      .{" "}
      {scores
        ? "It scores for the club’s points if two people play."
        : `With ${race.open_tables ? "open tables" : "a chosen seed"}, it scores no club points.`}
    </p>
  );
}

function titleOf({ race, regular, removed, hosting }: Evening, free: boolean): string {
  if (race.club_id && race.start === "together") return "Club race";
  if (free && !(regular || removed || hosting || race.locked || race.club_id))
    return "You’re invited to a race";
  if (race.start === "together") return "Race lobby";
  return race.players.some(isDone) ? "The result so far" : "Anytime race";
}

/** A race that still takes players: a `together` lobby, or an `anytime` race until it finishes. */
export function Lobby({ evening }: { evening: Evening }) {
  const { race, hosting, accept } = evening;
  const organising = hosting && race.format === "event";
  const free = !race.me && takesPlayers(race) && hasFreeSeat(race);
  return (
    <Page title={titleOf(evening, free)} lead={leadOf(race)} wide>
      <div class="columns">
        <div class="panel lobby">
          {free && !organising && (
            <JoinForm evening={evening} join={() => races.act(race.code, "join").then(accept)}>
              Join the race
            </JoinForm>
          )}
          {!race.me && !free && !organising && (
            <p class="soft">No seat is free, but you can watch.</p>
          )}
          <div class="spread">
            <h2>Racers</h2>
            <p class="soft">
              {race.players.length} of {race.max_players} seats{race.locked && " · locked"}
            </p>
          </div>
          {race.start === "together" ? <Seats race={race} /> : <Placings race={race} />}
          {race.seed && (
            <p class="soft">
              Seed: <bdi class="seed">{race.seed}</bdi>
            </p>
          )}
          {race.verdict === "unwinnable" && (
            <p class="failure">This deal can’t be cleared. Whoever takes the most cards wins.</p>
          )}
          <ClubNote evening={evening} />
          {race.open_tables && <p class="soft">Open tables: anyone can see every racer’s cards.</p>}
          <StartControls evening={evening} />
          {race.me && !race.me.game_id && (
            <div class="actions">
              <Leave evening={evening} />
            </div>
          )}
          <HostBar evening={evening} />
        </div>
        <div class="stack">
          <RunningScore evening={evening} />
          {takesPlayers(race) && !(race.club_id && !evening.club) && (
            <Invitation evening={evening} />
          )}
        </div>
      </div>
    </Page>
  );
}
