import type { Race, Racer } from "pyramid-solitaire-client";
import { PLACES } from "pyramid-solitaire-client";
import { ReplayLink } from "../leaderboards/Entries";
import { pluralize, signed } from "../ui/format";
import { Rank } from "../ui/PlayerName";
import { decidingTime, isDone } from "./racers";
import { RacerName } from "./Seats";

function Detail({ race, racer }: { race: Race; racer: Racer }) {
  const { status, rating_change, points } = racer;
  const scored = points !== null && (race.series.round > 1 || (race.rounds ?? 0) > 1);
  const facts = [
    status === "lost" && decidingTime(race, racer),
    isDone(racer) ? pluralize(racer.moves, "move") : "playing",
    scored && pluralize(points, "point"),
    rating_change === 0 && "same rating",
  ];
  return (
    <span class="muted">
      {facts.filter(Boolean).join(" · ")}
      {rating_change !== null && rating_change !== 0 && (
        <span class={rating_change < 0 ? "bad" : "good"}> · {signed(rating_change)} rating</span>
      )}
    </span>
  );
}

/** A race's ranking, with the figures that decide it: cards, then time, then moves. */
export function Placings({ race }: { race: Race }) {
  const finished = race.status === "finished";
  return (
    <ol class="rows" aria-label={finished ? "Results" : "Standings"} hidden={!race.players.length}>
      {race.players.map((racer) => (
        <li key={racer.id} class={racer.id === race.me?.id ? "mine" : undefined}>
          <Rank rank={racer.rank} />
          <span class="row-main">
            <RacerName race={race} player={racer} />
            {racer.rank && <Detail race={race} racer={racer} />}
          </span>
          {racer.rank ? (
            <span class="score">
              {racer.status === "won" ? decidingTime(race, racer) : `${racer.cleared} of ${PLACES}`}
            </span>
          ) : (
            <span class="muted">{finished ? "didn’t play" : "not started"}</span>
          )}
          {finished && racer.game_id && !racer.removed && (
            <ReplayLink id={racer.game_id} name={racer.name} />
          )}
        </li>
      ))}
    </ol>
  );
}
