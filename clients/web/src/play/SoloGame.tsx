import { useEffect, useState } from "preact/hooks";
import { games } from "../api/routes";
import type { Game, NewGame } from "../api/types";
import { focusBoard } from "../board/useBoardFocus";
import { useAddress } from "../browser/address";
import { prefer } from "../browser/preferences";
import { HOW_TO_PLAY } from "../game/narration";
import { useSession } from "../game/useSession";
import { Confirm } from "../ui/Confirm";
import { Sheet } from "../ui/Sheet";
import { showToast } from "../ui/toast";
import { useAction } from "../ui/useAction";
import { useTitle } from "../ui/useTitle";
import { Clock } from "./Clock";
import { DealBoard } from "./DealBoard";
import { dealCount, fromStep, startDeal, usualDeal } from "./deals";
import { EndScreen } from "./EndScreen";
import { OptionsSheet } from "./OptionsSheet";
import { Playfield, useHand } from "./Playfield";
import { Tool } from "./Tool";
import { useHint } from "./useHint";
import { useShortcuts } from "./useShortcuts";

const KIND_NAMES: Record<string, string> = { ranked: "Ranked", daily: "Daily" };

interface Props {
  dealt: Game;
  /** Whether the deal's leaderboard stands beside the table. */
  withBoard: boolean;
  onGone(): void;
}

/** A practice, ranked or daily game, from the deal to the end screen. */
export function SoloGame({ dealt, withBoard, onGone }: Props) {
  const { route, url } = useAddress();
  const session = useSession(dealt);
  const hand = useHand(session);
  const hint = useHint(session);
  const action = useAction(showToast);
  const [sheet, setSheet] = useState<"options" | "board" | "resign" | null>(null);
  const [wishToConfirm, setWishToConfirm] = useState<NewGame | null>(null);
  const [resultHidden, setResultHidden] = useState(false);

  const game = session.game.value;
  const practice = game.kind === "practice";
  const open = game.status === "playing";
  const over = !open || (game.stuck && !session.undoing.value);
  const inProgress = !over && (!practice || session.moves.value > 0);
  const gone = session.refusal.value?.code === "not_found";
  const title = withBoard ? `Deal ${game.seed}` : (KIND_NAMES[game.kind] ?? null);
  useTitle(title);
  useEffect(() => void (gone && onGone()), [gone]);
  useEffect(() => setResultHidden(false), [over]);
  useEffect(() => {
    // The button that dealt this game went with the last one.
    if (dealCount.peek() > 0 && document.activeElement === document.body) focusBoard();
  }, []);

  const resign = () => session.resign(games.resign);

  /** Only an ended game stands on its deal's board, and can be raced. */
  async function endIfStuck() {
    await session.drained();
    const { stuck, assisted } = session.game.value;
    if (stuck && !assisted) await resign();
  }
  useEffect(() => void (withBoard && over && endIfStuck().catch(showToast)), [over]);

  async function deal(wish: NewGame) {
    // A mistyped seed must cost nothing, so the new game comes first. A ranked one has to wait:
    // while the old one is open, the server would answer with that.
    if (game.kind === "ranked" && wish.kind === "ranked") await resign();
    const path = await startDeal(wish);
    if (wish.passes && wish.winnable != null)
      prefer({ passes: wish.passes, winnable: wish.winnable, difficulty: wish.difficulty ?? "" });
    route(path, path === url);
    if (!practice || session.version.value > 0) await resign();
  }

  const askToDeal = async (wish: NewGame) => (inProgress ? setWishToConfirm(wish) : deal(wish));
  const another =
    game.kind === "ranked" ? ({ kind: "ranked", passes: game.passes } as const) : usualDeal();
  const newDeal = () => action.run(() => askToDeal(another));
  const goOn = async () => deal(fromStep(await games.replay(game.id), game.moves - 1));
  const undoPastTheEnd = game.stuck && game.moves ? () => action.run(goOn) : undefined;
  const undo = !practice ? undefined : open ? () => hand.make("undo") : undoPastTheEnd;
  const askHint = practice && open ? hint.ask : undefined;
  useShortcuts({ u: undo, h: askHint, n: newDeal });

  const opening = practice ? HOW_TO_PLAY : "No undo, no hints. The clock is running.";
  const tag = [!practice && title, game.difficulty].filter(Boolean).join(" · ");
  const board = withBoard && <DealBoard key={game.status} game={game} />;

  return (
    <div class={withBoard ? "stage with-aside" : "stage"}>
      <h1 class="unseen">{title ?? "Pyramid solitaire"}</h1>
      <Playfield
        session={session}
        hand={hand}
        marked={hint.marked}
        advice={hint.advice ?? (open && game.cleared < 3 ? opening : null)}
      >
        <Clock game={game} />
        {tag && <p class="tag">{tag}</p>}
      </Playfield>
      {over && !resultHidden && (
        <EndScreen
          game={game}
          onUndo={undo}
          onNewDeal={newDeal}
          onTryAgain={(seed) => action.run(() => deal({ seed, passes: game.passes }))}
          onReview={() => action.run(() => resign().then(() => route(`/replay/${game.id}`)))}
          onChallenge={() => endIfStuck().catch(showToast)}
          onHide={() => setResultHidden(true)}
        />
      )}
      <div class="tools" inert={over && !resultHidden}>
        {undo && (
          <Tool
            icon="undo"
            name="Undo"
            shortcut="U"
            off={session.moves.value === 0}
            onClick={undo}
          />
        )}
        {askHint && !over && <Tool icon="hint" name="Hint" shortcut="H" onClick={askHint} />}
        {!practice && open && <Tool icon="flag" name="Resign" onClick={() => setSheet("resign")} />}
        {over && <Tool icon="flag" name="Result" onClick={() => setResultHidden(false)} />}
        {board && <Tool icon="trophy" name="Scores" onClick={() => setSheet("board")} />}
        <Tool icon="cards" name="New deal" shortcut="N" onClick={newDeal} />
        <Tool icon="options" name="Options" onClick={() => setSheet("options")} />
      </div>
      {board && (
        <section class="aside panel roomy-only" aria-label="Best on this deal">
          <h2>Best on this deal</h2>
          {board}
        </section>
      )}
      {sheet === "board" && (
        <Sheet title="Best on this deal" onClose={() => setSheet(null)}>
          <DealBoard game={game} />
        </Sheet>
      )}
      {sheet === "options" && (
        <OptionsSheet game={game} onDeal={askToDeal} onClose={() => setSheet(null)} />
      )}
      {sheet === "resign" && (
        <Confirm
          title="Resign?"
          yes="Resign"
          no="Keep playing"
          onYes={resign}
          onClose={() => setSheet(null)}
        >
          It counts as a loss.
        </Confirm>
      )}
      {wishToConfirm && (
        <Confirm
          title="Give up this game?"
          yes="Give up and deal"
          no="Keep playing"
          onYes={() => deal(wishToConfirm)}
          onClose={() => setWishToConfirm(null)}
        >
          It counts as a loss{game.kind === "daily" && ", and the daily allows one attempt"}.
        </Confirm>
      )}
    </div>
  );
}
