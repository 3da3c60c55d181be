import type { Player, Race } from "../api/types";
import { PlayerName } from "../ui/PlayerName";
import { Tappable } from "./host/NameTools";
import { colourOf } from "./racers";

export function Avatar({ race, player }: { race: Race; player: Player }) {
  return (
    <span
      class="avatar"
      style={{ "--racer": colourOf(race, player) }}
      data-initial={[...player.name][0]}
    />
  );
}

export function RacerName({ race, player }: { race: Race; player: Player }) {
  return (
    <Tappable player={player}>
      <PlayerName player={player} mine={player.id === race.me?.id}>
        {player.id === race.host_id && <span class="tag">host</span>}
      </PlayerName>
    </Tappable>
  );
}

export function Seats({ race }: { race: Race }) {
  return (
    <ul class="rows seats" aria-label="Racers" hidden={!race.players.length}>
      {race.players.map((racer) => (
        <li key={racer.id} class="seat">
          <Avatar race={race} player={racer} />
          <span class="who">
            <RacerName race={race} player={racer} />
          </span>
          <span class={racer.connected && racer.ready ? "good" : "soft"}>
            {racer.connected ? (racer.ready ? "ready" : "here") : "away"}
          </span>
        </li>
      ))}
    </ul>
  );
}
