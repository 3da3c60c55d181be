import type { ComponentChildren } from "preact";
import { useEffect, useMemo, useRef } from "preact/hooks";
import {
  cardsLeft,
  partnersOf,
  playableSpots,
  type Spot,
  stockMove,
  type Table,
} from "pyramid-solitaire-client";
import { down } from "../api/client";
import { Board } from "../board/Board";
import { cue } from "../browser/feedback";
import { prefer, preferences } from "../browser/preferences";
import { Hand } from "../game/hand";
import { choiceFor, narrate } from "../game/narration";
import type { Session } from "../game/session";
import { TOO_LATE } from "../game/sessions";
import { inWords } from "../ui/Failure";
import { showToast } from "../ui/toast";
import { whereMovesAre } from "./Unsent";
import { useShortcuts } from "./useShortcuts";
import "./stage.css";

const REFUSALS: Record<string, string> = {
  stale_version: "This game moved on somewhere else. Here it is now.",
  game_over: TOO_LATE,
};

export function useHand(session: Session): Hand {
  const hand = useMemo(() => new Hand(session, cue), [session]);
  useEffect(() => hand.follow(), [hand]);
  return hand;
}

/** What the last change did, in words. A draw is told once its card is known. */
function useNarration(table: Table): string {
  const told = useRef({ table, words: "" }).current;
  if (table !== told.table && table.waste.at(-1) !== null) {
    told.words = narrate(told.table, table) || told.words;
    told.table = table;
  }
  return told.words;
}

interface Props {
  session: Session;
  hand: Hand;
  /** Shown under the cards when there is nothing more pressing to say. */
  advice?: string | null;
  marked?: readonly Spot[];
  /** The clock. */
  children: ComponentChildren;
}

/** A board that plays into a session, with its caption and its voice. */
export function Playfield({ session, hand, advice, marked, children }: Props) {
  const game = session.game.value;
  const table = session.table.value;
  const lifted = hand.lifted.value;
  const refusal = session.refusal.value;
  const waiting = game.status === "waiting";
  const narration = useNarration(table);
  useShortcuts({ d: () => hand.make({ spot: "stock" }) });
  useEffect(() => {
    // A deal that the server has cleared away is simply dealt again.
    if (!refusal || (refusal.code === "not_found" && game.version === 0)) return;
    showToast(REFUSALS[refusal.code] ?? inWords(refusal));
  }, [refusal]);
  const played = session.moves.value > 0;
  useEffect(() => void (played && prefer({ passes: game.passes })), [played]);

  let caption = hand.refused.value?.why ?? advice;
  if (lifted !== null) caption = choiceFor(table, lifted);
  if (down.value && table.waste.at(-1) === null)
    caption = "The card that you drew shows once the server answers.";
  if (session.stalled.value) caption = `The server is busy. ${whereMovesAre()}`;

  return (
    <>
      <Board
        table={table}
        playable={playableSpots(table)}
        canRecycle={stockMove(table) === "recycle"}
        faceDown={waiting}
        marked={marked}
        stockAt={preferences.value.stockAt}
        won={!waiting && cardsLeft(table) === 0}
        controls={{
          lifted,
          refused: hand.refused.value,
          partnersOf: (spot) => partnersOf(table, spot),
          onTap: (spot) => hand.make({ spot }),
          onDrop: (spot, onto) => hand.make({ spot, onto }),
          onPutDown: () => hand.putDown(),
        }}
      >
        {children}
        <p class="tally">
          <span>
            <b>{waiting ? 28 : cardsLeft(table)}</b> left
          </span>{" "}
          <span>
            <b>{session.moves.value}</b> {session.moves.value === 1 ? "move" : "moves"}
          </span>
        </p>
      </Board>
      <p class="caption" role="status" aria-label="Advice">
        {caption}
      </p>
      <p class="unseen" role="status" aria-label="Last move">
        {narration}
      </p>
    </>
  );
}
