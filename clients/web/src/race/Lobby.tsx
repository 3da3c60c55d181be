import type { Race } from "../api/types";
import { Page } from "../ui/Page";
import { PlayerName } from "../ui/PlayerName";
import { Invitation } from "./Invitation";
import { JoinForm } from "./JoinForm";
import { Lanes } from "./Lanes";
import { colourOf, termsOf } from "./racers";
import { type RaceProps, SeatControls } from "./SeatControls";

function Seats({ race }: { race: Race }) {
  return (
    <ul class="rows" aria-label="Racers">
      {race.players.map((racer) => (
        <li key={racer.id} class="seat">
          <span
            class="avatar"
            style={{ "--racer": colourOf(race, racer) }}
            data-initial={[...racer.name][0]}
          />
          <span class="who">
            <PlayerName player={racer} mine={racer.id === race.me?.id}>
              {racer.id === race.host_id && <span class="tag">host</span>}
            </PlayerName>
          </span>
          <span class={racer.connected && racer.ready ? "good" : "soft"}>
            {racer.connected ? (racer.ready ? "ready" : "here") : "away"}
          </span>
        </li>
      ))}
    </ul>
  );
}

/** A race that still takes players: a `together` lobby, or an `anytime` race until it finishes. */
export function Lobby({ race, accept }: RaceProps) {
  const together = race.start === "together";
  const closes =
    race.ends_at &&
    new Date(race.ends_at).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  const invited = !race.me && !race.closed_at && race.players.length < race.max_players;
  const title = invited ? "You’re invited to a race" : together ? "Race lobby" : "Anytime race";
  return (
    <Page title={title} lead={termsOf(race)} wide>
      <div class="columns">
        <div class="panel lobby">
          {invited && <JoinForm race={race} accept={accept} />}
          <div class="spread">
            <h2>Racers</h2>
            <p class="soft">
              {race.players.length} of {race.max_players} seats
            </p>
          </div>
          {together ? <Seats race={race} /> : <Lanes race={race} />}
          {race.seed && (
            <p class="soft">
              Seed: <bdi class="seed">{race.seed}</bdi>
            </p>
          )}
          {race.verdict === "unwinnable" && (
            <p class="failure">This deal can’t be cleared. Whoever takes the most cards wins.</p>
          )}
          {!race.me && !invited && <p class="soft">No seat is free, but you can watch.</p>}
          <SeatControls race={race} accept={accept} />
          {!together && (
            <p class="soft">
              {race.closed_at
                ? "Closed. The results come when the last game ends."
                : `Open until ${closes}.`}
            </p>
          )}
        </div>
        {!race.closed_at && <Invitation race={race} />}
      </div>
    </Page>
  );
}
