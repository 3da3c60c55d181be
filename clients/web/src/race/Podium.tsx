import type { Race, Series } from "pyramid-solitaire-client";
import { labelledName, type Named, Namesake } from "../ui/PlayerName";
import { isReal, shortName } from "./racers";
import { namedIn } from "./Score";
import { Avatar } from "./Seats";

interface Step {
  rank: number | null;
  player: Named;
}

/** The first three as the pyramids of Giza. The list beside it says the same in words. */
function Podium({ race, steps }: { race: Race; steps: Step[] }) {
  const everyone = steps.map(({ player }) => player);
  return (
    <div class="podium" aria-hidden="true" hidden={!steps.length}>
      {steps.slice(0, 3).map(({ rank, player }, at) => (
        <div key={player.id} class={`step step-${rank}`} style={{ order: at === 1 ? -1 : 0 }}>
          <bdi>{player.level ? shortName(player) : labelledName(player)}</bdi>
          <Namesake player={player} among={everyone} />
          <Avatar race={race} player={player} />
          <span class="plinth" data-rank={rank} />
        </div>
      ))}
    </div>
  );
}

/** Nobody stands on it in a race that nobody won, or without having cleared a card. */
export function RacePodium({ race }: { race: Race }) {
  const contested = race.winner_id || !race.players.every(isReal);
  const placed = contested ? race.players.filter(({ cleared }) => cleared) : [];
  return <Podium race={race} steps={placed.map((player) => ({ rank: player.rank, player }))} />;
}

export function SeriesPodium({ race, series }: { race: Race; series: Series }) {
  const placed = series.standings.filter(({ points }) => points);
  return <Podium race={race} steps={placed.map((one) => ({ ...one, player: namedIn(one) }))} />;
}
