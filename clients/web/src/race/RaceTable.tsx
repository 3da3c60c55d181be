import { useEffect, useMemo, useState } from "preact/hooks";
import type { Game, Race } from "pyramid-solitaire-client";
import { games, serverNow } from "../api/client";
import { focusBoard } from "../board/useBoardFocus";
import { HOW_TO_PLAY } from "../game/narration";
import { loadOrCreateState, useSession } from "../game/session-manager";
import { Clock } from "../play/Clock";
import { headlineOf } from "../play/EndScreen";
import { Playfield, useInputQueue } from "../play/Playfield";
import { ToolButton } from "../play/ToolButton";
import { UnsentNotice } from "../play/UnsentNotice";
import { Confirm } from "../ui/Confirm";
import { ordinal, pluralize, resultTime } from "../ui/format";
import { Loaded } from "../ui/Loaded";
import { recordingLabel } from "../ui/PlayerName";
import { useLoad } from "../ui/useLoad";
import { useTitle, useTitleAlert } from "../ui/useTitle";
import { Countdown } from "./Countdown";
import { Lanes } from "./Lanes";
import { isLivePlayer } from "./racers";
import { raceSummary } from "./text";

/** How long an ended game stays on screen before the standings replace it. */
const END_SCREEN_MS = { won: 3200, lost: 2000, reducedMotion: 1000 };
/** One minute, plus an allowance for the page's clock error. */
const LAST_MINUTE_MS = 62_000;

interface Props {
  race: Race;
  onDone(): void;
}

function captionFor(race: Race, game: Game): string | null {
  if (game.status === "waiting") return "Same cards for all. Get ready!";
  const cleared = race.players.filter(({ status, id }) => status === "won" && id !== race.me?.id);
  const [winner] = cleared;
  if (game.status !== "playing") return null;
  if (winner && race.start === "anytime")
    return `The time to beat is ${resultTime(winner.elapsed_ms ?? 0)}.`;
  const lastMinute =
    cleared.some(isLivePlayer) && Date.parse(race.ends_at ?? "") - serverNow() <= LAST_MINUTE_MS;
  const idleWarning = race.idle_limit_s && `${race.idle_limit_s} s without a move ends your game.`;
  if (lastMinute) return `A rival has cleared it. Last minute! ${idleWarning ?? ""}`;
  if (idleWarning) return `Others are waiting: ${idleWarning}`;
  const label = winner && recordingLabel(winner);
  if (winner?.bot) return `${label ? `The ${label}` : "A bot"} has cleared it. You keep your time.`;
  return game.cleared === 0 ? HOW_TO_PLAY : null;
}

function RaceGame({ race, initialGame, onDone }: Props & { initialGame: Game }) {
  const session = useSession(useMemo(() => loadOrCreateState(initialGame), [initialGame.id]));
  useEffect(() => session.accept(initialGame), [initialGame]);
  const input = useInputQueue(session);
  const [resigning, setResigning] = useState(false);
  const game = session.game.value;
  const { status } = game;
  const ended = status === "won" || status === "lost";
  const shown = session.shown.value;
  const rank = race.me?.rank;
  useTitleAlert(
    race.start === "together" && !ended && !game.moves ? "Your race has started" : null,
  );

  useEffect(() => {
    if (status === "playing") focusBoard();
    if (!ended) return;
    const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)").matches;
    const timer = setTimeout(onDone, END_SCREEN_MS[reducedMotion ? "reducedMotion" : status]);
    return () => clearTimeout(timer);
  }, [status]);

  return (
    <div class="stage with-aside racing">
      <h1 class="visually-hidden">Race</h1>
      <Playfield session={session} input={input} advice={captionFor(race, game)}>
        <Clock session={session} />
        {status === "playing" && rank && (
          <p class="tag">{`${ordinal(rank)} of ${race.players.length}`}</p>
        )}
      </Playfield>
      {status === "waiting" && <Countdown startsAt={game.started_at} />}
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: with many racers it scrolls. */}
      <section class="aside" aria-label="Racers" tabIndex={0}>
        <div class="large-screen-only">
          <h2>Race</h2>
          <p class="muted">{raceSummary(race)}</p>
        </div>
        <Lanes race={race} />
      </section>
      {shown.end_reason && (
        <div class={`end-screen panel ${shown.status}`} role="alert">
          <h2>{headlineOf(shown)}</h2>
          {ended ? (
            <p>
              {game.cleared
                ? `${pluralize(game.cleared, "card")} in ${resultTime(game.elapsed_ms ?? 0)}`
                : "No cards cleared"}
            </p>
          ) : (
            <UnsentNotice session={session} />
          )}
        </div>
      )}
      <div class="tools" inert={shown.end_reason !== null}>
        <ToolButton
          icon="flag"
          name="Resign"
          disabled={status !== "playing"}
          onClick={() => setResigning(true)}
        />
      </div>
      {resigning && !ended && (
        <Confirm
          title="Resign?"
          yes="Resign"
          no="Keep racing"
          onYes={async () => session.resign()}
          onClose={() => setResigning(false)}
        >
          The cards you have cleared still count towards your place.
        </Confirm>
      )}
    </div>
  );
}

export function RaceTable({ gameId, ...props }: Props & { gameId: string }) {
  useTitle("Race");
  const load = useLoad(() => games.get(gameId), [gameId]);
  if (load.value) return <RaceGame initialGame={load.value} {...props} />;
  return (
    <div class="stage waiting">
      <h1 class="visually-hidden">Race</h1>
      <Loaded load={load}>{() => null}</Loaded>
    </div>
  );
}
