import { useEffect, useRef } from "preact/hooks";
import type { Game } from "pyramid-solitaire-client";
import { PLACES } from "pyramid-solitaire-client";
import { serverDown } from "../api/client";
import { focusBoard } from "../board/useBoardFocus";
import { shareUrl } from "../browser/address";
import { DailyShare } from "../daily/DailyShare";
import { describePasses } from "../game/passes";
import type { Session } from "../game/session";
import { EarlyReview } from "../replay/EarlyReview";
import { RecoveryKeyTip } from "../settings/RecoveryKeyTip";
import { Figures } from "../ui/Figures";
import { pluralize, resultTime } from "../ui/format";
import { Icon } from "../ui/Icon";
import { ShareButton } from "../ui/Share";
import { useLoad } from "../ui/useLoad";
import { useTapGuard } from "../ui/useTapGuard";
import { finalTime } from "./Clock";
import { challengePath, dealPath } from "./deals";
import { Beaten, SkillChangeNote } from "./RankedResult";
import { type Standing, standingOf, streakOf } from "./standing";
import { UnsentNotice } from "./UnsentNotice";

export function headlineOf({ status, end_reason, stuck }: Game): string {
  if (status === "won") return "Pyramid cleared!";
  if (stuck) return "Stuck";
  return end_reason === "timeout" ? "Out of time" : "Resigned";
}

function cardsLeftNote(game: Game): string | null {
  if (game.status === "won") return null;
  const left = pluralize(PLACES - game.cleared, "card");
  return game.stuck ? `${left} left, and no partner within reach.` : `${left} left.`;
}

function challengeText({ status, assisted, elapsed_ms, cleared, passes }: Game): string {
  const achievement =
    status === "won" && !assisted
      ? `I cleared this pyramid in ${resultTime(elapsed_ms ?? 0)}`
      : `I took ${cleared} of this pyramid’s ${PLACES} cards`;
  return `${achievement} with ${describePasses(passes)}. Your turn.`;
}

interface Props {
  /** A session whose game has ended, or is a stuck practice game that is still open. */
  session: Session;
  onUndo?(): void;
  onNewDeal(): void;
  onPlayRanked(): void;
  onTryAgain(seed: string): void;
  onReview(): void;
  onChallenge(): void;
  onHide(): void;
}

export function EndScreen(props: Props) {
  const { session, onUndo, onNewDeal, onPlayRanked, onTryAgain, onReview, onChallenge, onHide } =
    props;
  const panel = useRef<HTMLElement>(null);
  const game = session.shown.value;
  const unsent = session.unsent.value;
  const recorded = !unsent && game.end_reason !== null;
  const time = finalTime(session);
  const standing = useLoad(
    async (): Promise<Standing> => (recorded ? standingOf(game, time) : {}),
    [recorded],
  ).value;
  const streak = useLoad(async () => (recorded ? streakOf(game) : {}), [recorded]).value;
  // A ranked game counts from its deal, so a stray tap must not start one.
  const tapsEnabled = useTapGuard();
  useEffect(() => {
    panel.current?.focus({ preventScroll: true });
    return focusBoard;
  }, []);

  const { seed } = game;
  const ranked = game.kind === "ranked";
  const leadsWithRanked = ranked && !serverDown.value;
  const note = cardsLeftNote(game);
  return (
    <section
      ref={panel}
      class={`end-screen panel ${game.status}`}
      tabIndex={-1}
      aria-label={headlineOf(game)}
    >
      <div>
        <h2>{headlineOf(game)}</h2>
        {note && <p class="muted">{note}</p>}
      </div>
      <button type="button" class="icon-button" aria-label="Hide the result" onClick={onHide}>
        <Icon name="down" />
      </button>
      {game.beaten !== null && !game.held && <Beaten count={game.beaten} />}
      {game.end_reason && (
        <Figures
          values={{
            ...(time !== null && game.cleared > 0 && { Time: resultTime(time) }),
            ...(!(ranked && game.status === "lost") && { Moves: game.moves }),
            ...standing?.rank,
            ...streak,
          }}
        />
      )}
      {standing?.skillChange && <SkillChangeNote {...standing.skillChange} />}
      {standing?.note && <p class="muted">{standing.note}</p>}
      {unsent && game.end_reason && <UnsentNotice session={session} />}
      <div class="actions">
        {onUndo && (
          <button type="button" class="button" onClick={onUndo}>
            <Icon name="undo" />
            Undo
          </button>
        )}
        {game.revealed && !(unsent && game.end_reason) && (
          <button type="button" class="button" onClick={onReview}>
            Review
          </button>
        )}
        {!(game.revealed || unsent) && <EarlyReview gameId={game.id} />}
        {seed && (
          <button type="button" class="button" onClick={() => onTryAgain(seed)}>
            Try again
          </button>
        )}
        {game.kind === "daily" && !unsent && <DailyShare game={game} />}
        {seed && game.kind !== "daily" && (
          <ShareButton
            label="Challenge"
            text={challengeText({ ...game, elapsed_ms: game.elapsed_ms ?? time })}
            url={shareUrl(
              game.assisted || game.offline || game.held || !game.moves
                ? dealPath(seed, game.passes)
                : challengePath(seed, game.passes, game.id),
            )}
            onShare={onChallenge}
          />
        )}
        {!(ranked || onUndo || serverDown.value) && (
          <button type="button" class="button" onClick={onPlayRanked}>
            Play ranked
          </button>
        )}
        <button
          type="button"
          class={leadsWithRanked ? "button" : "button primary"}
          onClick={onNewDeal}
        >
          {leadsWithRanked ? "Practice" : "New deal"}
        </button>
        {leadsWithRanked && (
          <button
            type="button"
            class="button primary"
            aria-disabled={!tapsEnabled}
            onClick={() => tapsEnabled && onPlayRanked()}
          >
            Next ranked game
          </button>
        )}
      </div>
      {onUndo && game.end_reason && (
        <p class="muted">
          This result is final. Undo continues from here in a new practice game
          {serverDown.value && ", once the server is back"}.
        </p>
      )}
      {game.date && !game.revealed && (
        <p class="muted">The replay and a second try open once the day is over.</p>
      )}
      {recorded && game.status === "won" && !game.assisted && <RecoveryKeyTip gameId={game.id} />}
    </section>
  );
}
