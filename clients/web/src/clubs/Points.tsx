import { leaderboards } from "../api/client";
import { useAddress, withSubPath } from "../browser/address";
import { usePassMode } from "../browser/usePassMode";
import { describePasses } from "../game/passes";
import { Entries } from "../leaderboards/Entries";
import { boardPath } from "../leaderboards/filters";
import { PassChoice } from "../ui/Choice";
import { useLatest } from "../ui/useLatest";
import { clubPath } from "./paths";
import type { ClubProps } from "./props";
import { scoringRule } from "./scoring";

const MAX_ROWS = 12;

export function Points({ club, loadedAt }: ClubProps) {
  const { route } = useAddress();
  const passes = usePassMode();
  const query = { board: "points", period: "week", club: club.id } as const;
  const latest = useLatest(
    () => leaderboards.get(passes, { ...query, limit: MAX_ROWS }),
    [passes, loadedAt],
  );
  const board = latest?.passes === passes ? latest : undefined;
  return (
    <section class="panel" aria-label="Points this week">
      <h2>Points this week</h2>
      <PassChoice value={passes} onChange={(other) => route(clubPath(club.id, other), true)} />
      {board?.total === 0 && <p>No points with {describePasses(passes)} yet this week.</p>}
      {board && board.total > 0 && <Entries board={board} items={board.items} />}
      <p class="muted">
        A club race on a secret deal gives 1 point for clearing any cards, 1 for each racer behind
        you, and 2 for the whole pyramid. Your best five races a day count. A week begins on Monday,
        in UTC. {club.scoring_hosts !== "members" && scoringRule(club)}
      </p>
      <a class="button" href={withSubPath(boardPath(passes, query))}>
        All club leaderboards
      </a>
    </section>
  );
}
