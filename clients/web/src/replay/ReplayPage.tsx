import { useEffect, useMemo, useState } from "preact/hooks";
import { useRoute } from "preact-iso";
import type { Replay } from "pyramid-solitaire-client";
import {
  cardsLeft,
  PLACES,
  playableSpots,
  spotsOf,
  stockMove,
  type Table,
} from "pyramid-solitaire-client";
import { games } from "../api/client";
import { Board } from "../board/Board";
import { at, useAddress } from "../browser/address";
import { note, recalled } from "../browser/entry";
import { moveLabel } from "../game/narration";
import { passesInWords } from "../game/passes";
import { dealPath, fromStep, startDeal } from "../play/deals";
import { raceGhosts } from "../race/rivals/starting";
import { ActionButton } from "../ui/ActionButton";
import { clockTime, counted, resultTime } from "../ui/format";
import { Icon, type IconName } from "../ui/Icon";
import { Loaded } from "../ui/Loaded";
import { Page } from "../ui/Page";
import { profilePath } from "../ui/PlayerName";
import { useLoad } from "../ui/useLoad";
import { useTitle } from "../ui/useTitle";
import { Curve } from "./Curve";
import { faultInWords, faultsIn, worstFirst } from "./judging";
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
  const { route } = useAddress();
  const analysis = useLoad(() => games.analysis(replay.id), [replay.id]);
  const review = useLoad(async () => (won ? null : games.review(replay.id)), [replay.id]);
  const played = useMemo(() => playedLine(replay), [replay]);
  const winning = useMemo(
    () => review.value && winningLine(replay, review.value),
    [replay, review.value],
  );
  const [step, setStep] = useState(Math.min(Number(recalled("step") ?? 0), replay.log.length));
  const [playing, setPlaying] = useState(false);
  const [solving, setSolving] = useState(false);

  const { moves, tables } = (solving && winning) || played;
  const table = tables[step] as Table;
  const next = moves[step];
  const fork = review.value ? forkOf(replay, review.value) : null;
  const faults = analysis.value ? worstFirst(faultsIn(analysis.value)) : [];
  const fault = solving ? undefined : faults.find(({ index }) => index === step);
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

  useEffect(() => {
    const timer = setTimeout(() => solving || note("step", step), STEP_MS.draw / 2);
    return () => clearTimeout(timer);
  }, [step]);

  function goTo(target: number) {
    setPlaying(false);
    setStep(Math.max(0, Math.min(moves.length, target)));
  }

  function solve() {
    setSolving(true);
    setStep(fork ?? 0);
    setPlaying(true);
  }

  /** The worst slip first, and then each of the others. */
  function showAsPlayed() {
    setSolving(false);
    setPlaying(false);
    const after = fault ? faults.indexOf(fault) + 1 : 0;
    setStep(faults[after % faults.length]?.index ?? Math.min(step, fork ?? step));
  }

  const tryFromHere = async () =>
    route(await startDeal({ ...fromStep(replay, 0), opening: moves.slice(0, step) }));

  function togglePlay() {
    if (!next) setStep(0);
    setPlaying(!playing);
  }

  const ending = cardsLeft(table) ? "The game ended here." : "Cleared!";
  const prefix = offRecord ? "Winning line, with the stock known" : "Next";
  const caption = fault ? faultInWords(fault) : next ? `${prefix}: ${moveLabel(next)}` : ending;
  // The review numbers a move as the one about to be made, so this does too.
  const place = next
    ? `Next: move ${step + 1} of ${moves.length}`
    : `After ${counted(step, "move")}`;
  const house = replay.racer_type === "house";
  const raceable = replay.seed && !replay.assisted && !replay.offline && !replay.voided && !house;
  const result = won
    ? `Cleared in ${resultTime(replay.elapsed_ms ?? 0)}`
    : `${replay.cleared} of ${PLACES} cards`;

  return (
    <div class={`stage with-aside replay ${fault ? "at-mistake" : ""}`}>
      <Board
        table={table}
        playable={playableSpots(table)}
        canRecycle={stockMove(table) === "recycle"}
        marked={next && !(playing && next === "draw") ? spotsOf(table, next) : []}
        won={cardsLeft(table) === 0}
      >
        {!offRecord && <p class="clock">{clockTime(replay.log[step - 1]?.at_ms ?? 0)}</p>}
        <p class="tally">{place}</p>
      </Board>
      <p class="caption" aria-live={playing ? "off" : "polite"}>
        {caption}
      </p>
      <div class="aside panel">
        <div class="spread">
          <div class="replay-title">
            <h1 class="clipped">
              <span class="unseen">Replay: </span>
              {house ? (
                <bdi>{replay.player.name}</bdi>
              ) : (
                <a href={at(`${profilePath(replay.player.id)}?game=${replay.id}`)}>
                  <bdi>{replay.player.name}</bdi>
                </a>
              )}
            </h1>
            <p class="soft">
              {result} · {passesInWords(replay.passes)}
              {replay.assisted && " · assisted, so no ghost"}
              {replay.offline && " · played offline, so no ghost"}
              {replay.voided && " · struck off the boards by the operator"}
              {house && " · the computer"}
            </p>
          </div>
          {raceable && (
            <ActionButton
              look="small primary"
              does={async () => route(await raceGhosts([replay.id]))}
            >
              <Icon name="ghost" />
              Race this ghost
            </ActionButton>
          )}
        </div>
        <Verdict analysis={analysis} />
        <div class="transport">
          <Control icon="back" name="Previous move" onClick={() => goTo(step - 1)} />
          <Control
            icon={playing ? "pause" : "play"}
            name={playing ? "Pause" : "Play"}
            onClick={togglePlay}
          />
          <Control icon="forward" name="Next move" onClick={() => goTo(step + 1)} />
          <div class="scrubber">
            {analysis.value && !solving && <Curve analysis={analysis.value} moves={moves.length} />}
            <input
              type="range"
              aria-label="Move"
              aria-valuetext={place}
              max={moves.length}
              value={step}
              onInput={(event) => goTo(event.currentTarget.valueAsNumber)}
            />
          </div>
        </div>
        <div class="actions">
          {(faults.length > 0 || solving) && (
            <button type="button" class="button small" onClick={showAsPlayed}>
              {!faults.length
                ? "As played"
                : fault && faults.length > 1
                  ? "Next slip"
                  : "Show the slip"}
            </button>
          )}
          {step === 0 && replay.seed ? (
            <a class="button small" href={at(dealPath(replay.seed, replay.passes))}>
              Play this deal
            </a>
          ) : (
            cardsLeft(table) > 0 && (
              <ActionButton look="small" does={tryFromHere}>
                Try from here
              </ActionButton>
            )
          )}
          {winning && (
            <button type="button" class="button small" onClick={solve}>
              Winning line
            </button>
          )}
        </div>
        {review.value?.verdict === "unwinnable" && (
          <p class="soft">Nobody could clear this deal with {passesInWords(replay.passes)}.</p>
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
