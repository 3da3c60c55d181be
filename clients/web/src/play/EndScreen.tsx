import { useEffect, useRef } from "preact/hooks";
import type { Game } from "../api/types";
import { focusBoard } from "../board/useBoardFocus";
import { linkTo } from "../browser/address";
import { DailyShare } from "../daily/DailyShare";
import { passesInWords } from "../game/passes";
import { PLACES } from "../game/table";
import { EarlyReview } from "../replay/EarlyReview";
import { Figures } from "../ui/Figures";
import { counted, resultTime } from "../ui/format";
import { Icon } from "../ui/Icon";
import { ShareButton } from "../ui/Share";
import { useLoad } from "../ui/useLoad";
import { challengePath, dealPath } from "./deals";
import { rankOf, streakOf } from "./standing";

export function headlineOf({ status, end_reason, stuck }: Game): string {
  if (status === "won") return "Pyramid cleared!";
  if (stuck) return "Stuck";
  return end_reason === "timeout" ? "Out of time" : "Resigned";
}

function noteOn(game: Game): string | null {
  if (game.status === "won")
    return game.assisted ? "With undo or hints, so it isn’t ranked." : null;
  const left = counted(PLACES - game.cleared, "card");
  return game.stuck ? `${left} left, and no partner within reach.` : `${left} left.`;
}

function challenge({ status, assisted, elapsed_ms, cleared, passes }: Game): string {
  const feat =
    status === "won" && !assisted
      ? `I cleared this pyramid in ${resultTime(elapsed_ms ?? 0)}`
      : `I took ${cleared} of this pyramid’s ${PLACES} cards`;
  return `${feat} with ${passesInWords(passes)}. Your turn.`;
}

interface Props {
  /** Ended, or a practice game that is stuck and still open. */
  game: Game;
  onUndo?(): void;
  onNewDeal(): void;
  onTryAgain(seed: string): void;
  onReview(): void;
  onChallenge(): void;
  onHide(): void;
}

export function EndScreen(props: Props) {
  const { game, onUndo, onNewDeal, onTryAgain, onReview, onChallenge, onHide } = props;
  const panel = useRef<HTMLElement>(null);
  const rank = useLoad(() => rankOf(game), [game.id, game.status]).value ?? { Rank: null };
  const streak = useLoad(() => streakOf(game), [game.id, game.status]).value ?? { Streak: null };
  useEffect(() => {
    panel.current?.focus({ preventScroll: true });
    return focusBoard;
  }, []);

  const { seed, elapsed_ms } = game;
  const note = noteOn(game);
  return (
    <section
      ref={panel}
      class={`end-screen panel ${game.status}`}
      tabIndex={-1}
      aria-label={headlineOf(game)}
    >
      <div>
        <h2>{headlineOf(game)}</h2>
        {note && <p class="soft">{note}</p>}
      </div>
      <button type="button" class="icon-button" aria-label="Hide the result" onClick={onHide}>
        <Icon name="down" />
      </button>
      {elapsed_ms !== null && (
        <Figures of={{ Time: resultTime(elapsed_ms), Moves: game.moves, ...rank, ...streak }} />
      )}
      <div class="actions">
        {onUndo && (
          <button type="button" class="button" onClick={onUndo}>
            <Icon name="undo" />
            Undo
          </button>
        )}
        {game.revealed ? (
          <button type="button" class="button" onClick={onReview}>
            Review
          </button>
        ) : (
          <EarlyReview gameId={game.id} />
        )}
        {seed && (
          <button type="button" class="button" onClick={() => onTryAgain(seed)}>
            Try again
          </button>
        )}
        {game.kind === "daily" && <DailyShare game={game} />}
        {seed && game.kind !== "daily" && (
          <ShareButton
            label="Challenge"
            text={challenge(game)}
            url={linkTo(
              game.assisted || !game.moves
                ? dealPath(seed, game.passes)
                : challengePath(seed, game.passes, game.id),
            )}
            onShare={onChallenge}
          />
        )}
        <button type="button" class="button primary" onClick={onNewDeal}>
          New deal
        </button>
      </div>
      {onUndo && game.end_reason && (
        <p class="soft">This result stands. Undo goes on from here, as a new practice game.</p>
      )}
      {!game.revealed && <p class="soft">The replay and a second try open once the day is over.</p>}
    </section>
  );
}
