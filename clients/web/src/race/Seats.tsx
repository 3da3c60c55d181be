import type { Race } from "pyramid-solitaire-client";
import { Icon } from "../ui/Icon";
import { type Named, PlayerName } from "../ui/PlayerName";
import { Tappable } from "./host/NameTools";
import { colourOf, isAlone } from "./racers";
import { Face } from "./rivals/Face";

export function Avatar({ race, player }: { race: Race; player: Named }) {
  if (player.level) return <Face level={player.level} />;
  if (player.racer_type === "ghost") {
    return (
      <span class="avatar" style={{ "--racer": colourOf(race, player) }}>
        <Icon name="ghost" />
      </span>
    );
  }
  return (
    <span
      class="avatar"
      style={{ "--racer": colourOf(race, player) }}
      data-initial={[...player.name][0]}
    />
  );
}

interface NameProps {
  race: Race;
  player: Named;
  /** The list that it is in, if that is not the race's racers. */
  among?: readonly Named[];
}

export function RacerName({ race, player, among = race.players }: NameProps) {
  const host = player.id === race.host_id && race.format !== "quick" && !isAlone(race);
  return (
    <Tappable player={player}>
      <PlayerName player={player} among={among} mine={player.id === race.me?.id}>
        {host && <span class="tag">host</span>}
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
