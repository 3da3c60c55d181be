import type { Race, Series, Standing } from "pyramid-solitaire-client";
import { series as seriesRoutes } from "../api/client";
import { at } from "../browser/address";
import { Download } from "../ui/Download";
import { counted, resultTime } from "../ui/format";
import { type Named, Rank } from "../ui/PlayerName";
import { RacerName } from "./Seats";
import type { Evening } from "./useEvening";

export const namedIn = ({ player, racer_type, level }: Standing): Named => ({
  ...player,
  racer_type,
  level,
});

/** What puts a player above or below others who have as many points. */
function tieBreak({ standings }: Series, mine: Standing): string | null {
  const level = standings.filter((other) => other !== mine && other.points === mine.points);
  if (!level.length) return null;
  const sameWins = level.filter(({ wins }) => wins === mine.wins);
  const sameCards = sameWins.filter(({ cleared }) => cleared === mine.cleared);
  return [
    `${counted(mine.wins, "round")} won`,
    sameWins.length && counted(mine.cleared, "card"),
    sameCards.length && resultTime(mine.elapsed_ms ?? 0),
  ]
    .filter(Boolean)
    .join(", ");
}

const playedRounds = (series: Series): number =>
  Math.max(...series.standings.map(({ by_round }) => by_round.findLastIndex((x) => x !== null))) +
  1;

interface Props {
  race: Race;
  series: Series;
  viewerId: string | null;
  /** Only so many of the leaders. */
  most?: number;
}

export function Standings({ race, series, viewerId, most }: Props) {
  const played = playedRounds(series);
  const everyone = series.standings.map(namedIn);
  return (
    <ol class="rows standings" aria-label={series.finished ? "Final score" : "Running score"}>
      {series.standings.slice(0, most).map((standing) => {
        const { rank, player, points, by_round } = standing;
        const sum =
          played > 1 &&
          by_round
            .slice(0, played)
            .map((each) => each ?? "–")
            .join(" + ");
        const detail = [sum, tieBreak(series, standing)].filter(Boolean);
        return (
          <li key={player.id} class={player.id === viewerId ? "mine" : undefined}>
            <Rank rank={rank} />
            <span class="who">
              <RacerName race={race} player={namedIn(standing)} among={everyone} />
              <span class="soft">{detail.join(" · ")}</span>
            </span>
            <span class="score">
              {points} <small>{points === 1 ? "point" : "points"}</small>
            </span>
          </li>
        );
      })}
    </ol>
  );
}

/** Whether there is a score that says more than the race on screen does. */
export const hasScore = (race: Race, series?: Series): series is Series =>
  Boolean(series?.standings.length) &&
  ((series?.race_codes.length ?? 0) > 1 || (race.rounds ?? 0) > 1);

export function RoundLinks({ series }: { series: Series }) {
  return (
    <>
      <nav class="round-links" aria-label="Results by round">
        {series.race_codes.slice(0, playedRounds(series)).map((code, index) => (
          <a key={code} href={at(`/race/${code}/result`)}>
            Round {index + 1}
          </a>
        ))}
      </nav>
      <p class="soft">
        A round gives 1 point for clearing any cards, 1 for each racer behind you, and 2 for the
        whole pyramid.
      </p>
      <Download name={`series-${series.code}`} file={() => seriesRoutes.csv(series.code)}>
        Score as CSV
      </Download>
    </>
  );
}

export function RunningScore({ evening: { race, series, viewerId } }: { evening: Evening }) {
  if (!hasScore(race, series)) return null;
  return (
    <div class="panel">
      <h2>
        {series.finished ? "Final score" : `Score after ${counted(playedRounds(series), "round")}`}
      </h2>
      <Standings race={race} series={series} viewerId={viewerId} />
      <RoundLinks series={series} />
    </div>
  );
}
