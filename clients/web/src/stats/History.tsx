import { me } from "../api/routes";
import type { Game, GamePage, Passes } from "../api/types";
import { at } from "../browser/address";
import { PLACES } from "../game/table";
import { ReplayLink } from "../leaderboards/Entries";
import { Failure } from "../ui/Failure";
import { counted, localDay, resultTime } from "../ui/format";
import { usePaged } from "../ui/usePaged";

function Row({ game }: { game: Game }) {
  const open = game.finished_at === null;
  const won = game.status === "won";
  const day = localDay(game.started_at);
  return (
    <li>
      <span class="who">
        <span class="player-name">
          <span class={won ? "good" : undefined}>{open ? "Open" : won ? "Won" : "Lost"}</span>
          <span class="tag">{game.kind}</span>
          {game.assisted && <span class="tag">assisted</span>}
        </span>
        <span class="soft">
          {day} · {counted(game.moves, "move")}
        </span>
      </span>
      {open ? (
        <a class="button small" href={at(`/game/${game.id}`)}>
          Resume
        </a>
      ) : (
        <span class="score">
          {won ? resultTime(game.elapsed_ms ?? 0) : `${game.cleared} of ${PLACES}`}
        </span>
      )}
      {!open && game.revealed && <ReplayLink id={game.id} name={`${game.kind}, ${day}`} />}
    </li>
  );
}

/** A practice deal that was never touched is no game of the player's. */
export const wasPlayed = (game: Game): boolean =>
  game.kind !== "practice" || game.moves > 0 || game.assisted;

export function History({ first, passes }: { first: GamePage; passes: Passes }) {
  const { items, more, error } = usePaged(first, (cursor) => me.games({ passes, cursor }));
  return (
    <div class="panel">
      <h2>History</h2>
      <ol class="rows" aria-label="History">
        {items.filter(wasPlayed).map((game) => (
          <Row key={game.id} game={game} />
        ))}
      </ol>
      <Failure error={error} />
      {more && (
        <button type="button" class="button" onClick={more}>
          Show more
        </button>
      )}
    </div>
  );
}
