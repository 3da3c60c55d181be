import type { ModeStats, Passes } from "pyramid-solitaire-client";
import { me } from "../api/client";
import { token } from "../api/token";
import { withSubPath } from "../browser/address";
import { usePassMode } from "../browser/usePassMode";
import { describePasses } from "../game/passes";
import { backgroundSyncCount } from "../game/session-manager";
import { Empty } from "../ui/Empty";
import { Figures } from "../ui/Figures";
import { resultTime } from "../ui/format";
import { Loaded } from "../ui/Loaded";
import { Page } from "../ui/Page";
import { PassTabs } from "../ui/PassTabs";
import { useLoad } from "../ui/useLoad";
import { Charts, WinRate } from "./charts";
import { History, wasPlayed } from "./History";
import { loadSkill, Skill } from "./Skill";
import "./stats.css";

/** Returns null if the player has not played this mode. */
async function loadRecord(passes: Passes) {
  if (!token.peek()) return null;
  const [stats, games, skill] = await Promise.all([
    me.stats(),
    me.games({ passes }),
    loadSkill(passes),
  ]);
  return stats[passes].played ? { stats: stats[passes], games, skill } : null;
}

function Summary({ stats }: { stats: ModeStats }) {
  return (
    <div class="summary">
      <WinRate stats={stats} />
      <Figures
        columns={3}
        values={{
          Played: stats.played,
          Won: stats.won,
          "Not cleared": stats.lost,
          "Win streak": stats.streak,
          "Best win streak": stats.best_streak,
          "Day streak": stats.daily_streak,
          "Best time": stats.best_time_ms === null ? null : resultTime(stats.best_time_ms),
          "Fewest moves": stats.fewest_moves,
          [stats.provisional && stats.rating !== null ? "Rating, provisional" : "Rating"]:
            stats.rating?.toLocaleString("en") ?? null,
          ...(stats.races_played
            ? { Races: stats.races_played, "Races won": stats.races_won }
            : {}),
        }}
      />
    </div>
  );
}

export default function StatsPage() {
  const passes = usePassMode();
  const load = useLoad(() => loadRecord(passes), [passes, backgroundSyncCount.value]);
  return (
    <Page title="Your stats">
      <div class="panel">
        <PassTabs current={passes} pathOf={(other) => `/stats?passes=${other}`} />
        <Loaded load={load}>
          {(record) =>
            record ? (
              <Summary stats={record.stats} />
            ) : (
              <Empty cards={["AH", "QS"]} text={`No games with ${describePasses(passes)} yet.`}>
                <a class="button primary" href={withSubPath("/")}>
                  Play a game
                </a>
              </Empty>
            )
          }
        </Loaded>
      </div>
      {load.value && (
        <>
          <Skill key={`skill ${passes}`} {...load.value.skill} />
          <Charts games={load.value.games.items.filter(wasPlayed)} />
          <History key={passes} first={load.value.games} passes={passes} />
        </>
      )}
    </Page>
  );
}
