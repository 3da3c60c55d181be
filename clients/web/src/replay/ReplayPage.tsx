import { useEffect, useMemo, useState } from "preact/hooks";
import { useRoute } from "preact-iso";
import { games } from "../api/routes";
import type { Replay } from "../api/types";
import { Board } from "../board/Board";
import { at } from "../browser/address";
import { moveLabel } from "../game/narration";
import { passesInWords } from "../game/passes";
import { cardsLeft, PLACES, playableSpots, spotsOf, stockMove, type Table } from "../game/table";
import { dealPath } from "../play/deals";
import { clockTime, resultTime } from "../ui/format";
import { Icon, type IconName } from "../ui/Icon";
import { Loaded } from "../ui/Loaded";
import { Page } from "../ui/Page";
import { useLoad } from "../ui/useLoad";
import { useTitle } from "../ui/useTitle";
import { forkOf, playedLine, winningLine } from "./line";
import { Verdict } from "./Verdict";
import "./replay.css";

const STEP_MS = { draw: 380, removal: 850 };

function Control({ icon, name, onClick }: { icon: IconName; name: string; onClick(): void }) {
  return (
    <button type="button" class="icon-button" aria-label={name} onClick={onClick}>
      <Icon name={icon} />
    </button>
  );
}

function Player({ replay }: { replay: Replay }) {
  const won = replay.status === "won";
  const review = useLoad(async () => (won ? null : games.review(replay.id)), [replay.id]);
  const played = useMemo(() => playedLine(replay), [replay]);
  const winning = useMemo(
    () => review.value && winningLine(replay, review.value),
    [replay, review.value],
  );
  const [step, setStep] = useState(0);
  const [playing, setPlaying] = useState(false);
  const [solving, setSolving] = useState(false);

  const { moves, tables } = (solving && winning) || played;
  const table = tables[step] as Table;
  const next = moves[step];
  const fork = review.value ? forkOf(replay, review.value) : null;
  const mistake = solving ? null : (review.value?.losing_move ?? null);
  const offRecord = solving && fork !== null && step >= fork;

  useEffect(() => {
    if (!playing) return;
    if (!next) return setPlaying(false);
    const timer = setTimeout(
      () => setStep(step + 1),
      next === "draw" ? STEP_MS.draw : STEP_MS.removal,
    );
    return () => clearTimeout(timer);
  }, [playing, step, next]);

  function goTo(target: number) {
    setPlaying(false);
    setStep(Math.max(0, Math.min(moves.length, target)));
  }

  function follow(solution: boolean) {
    setSolving(solution);
    setStep(fork ?? 0);
    setPlaying(solution);
  }

  function togglePlay() {
    if (!next) setStep(0);
    setPlaying(!playing);
  }

  const prefix = step === mistake ? "The losing move" : offRecord ? "Winning line" : "Next";
  const caption = next
    ? `${prefix}: ${moveLabel(next)}`
    : cardsLeft(table)
      ? "The game ended here."
      : "Cleared!";
  const result = won
    ? `Cleared in ${resultTime(replay.elapsed_ms ?? 0)}`
    : `${replay.cleared} of ${PLACES} cards`;

  return (
    <div class={`stage with-aside replay ${step === mistake ? "at-mistake" : ""}`}>
      <Board
        table={table}
        playable={playableSpots(table)}
        canRecycle={stockMove(table) === "recycle"}
        marked={next && !(playing && next === "draw") ? spotsOf(table, next) : []}
        won={cardsLeft(table) === 0}
      >
        {!offRecord && <p class="clock">{clockTime(replay.log[step - 1]?.at_ms ?? 0)}</p>}
        <p class="tally">
          Move {step} of {moves.length}
        </p>
      </Board>
      <p class="caption" aria-live={playing ? "off" : "polite"}>
        {caption}
      </p>
      <div class="aside panel">
        <div class="spread">
          <div class="replay-title">
            <h1 class="clipped">
              <span class="unseen">Replay: </span>
              <bdi>{replay.player.name}</bdi>
            </h1>
            <p class="soft">
              {result} · {passesInWords(replay.passes)}
              {replay.assisted && " · assisted"}
            </p>
          </div>
          {replay.seed && (
            <a class="button small" href={at(dealPath(replay.seed, replay.passes))}>
              Play this deal
            </a>
          )}
        </div>
        <div class="transport">
          <Control icon="back" name="Previous move" onClick={() => goTo(step - 1)} />
          <Control
            icon={playing ? "pause" : "play"}
            name={playing ? "Pause" : "Play"}
            onClick={togglePlay}
          />
          <Control icon="forward" name="Next move" onClick={() => goTo(step + 1)} />
          <div class="scrubber">
            {mistake !== null && (
              <span class="mistake" style={{ "--at": mistake / moves.length }} />
            )}
            <input
              type="range"
              aria-label="Move"
              aria-valuetext={`Move ${step} of ${moves.length}`}
              max={moves.length}
              value={step}
              onInput={(event) => goTo(event.currentTarget.valueAsNumber)}
            />
          </div>
        </div>
        {!won && <Verdict replay={replay} review={review} />}
        {winning && (
          <div class="actions">
            <button type="button" class="button small" onClick={() => follow(false)}>
              {review.value?.losing_move === null ? "Show the end" : "Show the mistake"}
            </button>
            <button type="button" class="button small primary" onClick={() => follow(true)}>
              Play the winning line
            </button>
          </div>
        )}
      </div>
    </div>
  );
}

export default function ReplayPage() {
  const { id = "" } = useRoute().params;
  const load = useLoad(() => games.replay(id), [id]);
  useTitle("Replay");
  if (load.value) return <Player key={id} replay={load.value} />;
  return (
    <Page title="Replay">
      <Loaded load={load}>{() => null}</Loaded>
    </Page>
  );
}
