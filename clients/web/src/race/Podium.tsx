import type { Player, Race, Series } from "../api/types";
import { Avatar } from "./Seats";

interface Step {
  rank: number | null;
  player: Player;
}

/** The first three as the pyramids of Giza. The list beside it says the same in words. */
function Podium({ race, steps }: { race: Race; steps: Step[] }) {
  return (
    <div class="podium" aria-hidden="true" hidden={!steps.length}>
      {steps.slice(0, 3).map(({ rank, player }, at) => (
        <div key={player.id} class={`step step-${rank}`} style={{ order: at === 1 ? -1 : 0 }}>
          <bdi class="clipped">{player.name}</bdi>
          <Avatar race={race} player={player} />
          <span class="plinth" data-rank={rank} />
        </div>
      ))}
    </div>
  );
}

/** Nobody stands on it in a race that nobody won, or without having cleared a card. */
export function RacePodium({ race }: { race: Race }) {
  const placed = race.winner_id ? race.players.filter(({ cleared }) => cleared) : [];
  return <Podium race={race} steps={placed.map((player) => ({ rank: player.rank, player }))} />;
}

export function SeriesPodium({ race, series }: { race: Race; series: Series }) {
  return <Podium race={race} steps={series.standings.filter(({ points }) => points)} />;
}
