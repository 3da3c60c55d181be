import { useEffect, useState } from "preact/hooks";
import { type NewGame, unreachable } from "pyramid-solitaire-client";
import { down, games } from "../api/client";
import { focusBoard } from "../board/useBoardFocus";
import { useAddress } from "../browser/address";
import { prefer } from "../browser/preferences";
import { orGiveUp } from "../game/handover";
import { HOW_TO_PLAY } from "../game/narration";
import { useSession } from "../game/sessions";
import type { State } from "../game/state";
import { Confirm } from "../ui/Confirm";
import { localHour } from "../ui/format";
import { Sheet } from "../ui/Sheet";
import { showToast } from "../ui/toast";
import { useAction } from "../ui/useAction";
import { useTitle } from "../ui/useTitle";
import { Clock } from "./Clock";
import { DealBoard } from "./DealBoard";
import { dealCount, fromStep, HOME, inView, playPath, startDeal, usualDeal } from "./deals";
import { EndScreen } from "./EndScreen";
import { OptionsSheet } from "./OptionsSheet";
import { Playfield, useHand } from "./Playfield";
import { Tool } from "./Tool";
import { useHint } from "./useHint";
import { useShortcuts } from "./useShortcuts";

const KIND_NAMES: Record<string, string> = { ranked: "Ranked", daily: "Daily" };

interface Props {
  state: State;
  /** The address that shows it. */
  path: string;
  /** Whether the deal's leaderboard stands beside the table. */
  withBoard: boolean;
  onGone(): void;
}

/** A practice, ranked or daily game, from the deal to the end screen. */
export function SoloGame({ state, path, withBoard, onGone }: Props) {
  const { route, url } = useAddress();
  const session = useSession(state);
  const hand = useHand(session);
  const hint = useHint(session);
  const action = useAction(showToast);
  const [sheet, setSheet] = useState<"options" | "board" | "resign" | "review" | null>(null);
  const [wishToConfirm, setWishToConfirm] = useState<NewGame | null>(null);
  const [resultHidden, setResultHidden] = useState(false);

  const game = session.shown.value;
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
  useEffect(() => {
    playPath.value = inProgress ? path : HOME;
  }, [inProgress]);
  useEffect(() => {
    inView.value = game.id;
    return () => {
      if (inView.peek() === game.id) inView.value = null;
    };
  }, [game.id]);

  /** For what has to follow the end on the server. If that is away, the game goes on. */
  async function endOnServer() {
    if (down.value) throw unreachable();
    const wasOpen = session.shown.value.status === "playing";
    session.resign();
    await orGiveUp(session.drained()).catch((error) => {
      if (wasOpen) session.keepPlaying();
      throw error;
    });
  }
  const review = () => endOnServer().then(() => route(`/replay/${session.id}`));

  /** Only an ended game stands on its deal's board, and can be raced. */
  function endIfStuck() {
    const { stuck, assisted, offline } = session.shown.value;
    if (stuck && !assisted && !offline) session.resign();
  }
  useEffect(() => void (withBoard && over && !down.value && endIfStuck()), [over, down.value]);

  async function deal(wish: NewGame) {
    // A mistyped seed must cost nothing, so the new game comes first. A ranked one has to wait:
    // while the old one is open, the server would answer with that.
    if (game.kind === "ranked" && wish.kind === "ranked") await endOnServer();
    const next = await startDeal(wish, () => {
      if (!practice || session.version.value > 0) session.resign();
    });
    if (wish.winnable != null)
      prefer({ winnable: wish.winnable, difficulty: wish.difficulty ?? "" });
    playPath.value = HOME;
    route(next, next === url);
  }

  const askToDeal = async (wish: NewGame) => (inProgress ? setWishToConfirm(wish) : deal(wish));
  const another =
    game.kind === "ranked" && !down.value
      ? ({ kind: "ranked", passes: game.passes } as const)
      : usualDeal();
  const newDeal = () => action.run(() => askToDeal(another));
  const goOn = async () => deal(fromStep(await games.replay(game.id), game.moves - 1));
  const undoPastTheEnd =
    game.stuck && game.moves && !session.unsent.value ? () => action.run(goOn) : undefined;
  const undo = !practice ? undefined : open ? () => hand.make("undo") : undoPastTheEnd;
  const askHint = practice && open ? hint.ask : undefined;
  useShortcuts({ u: undo, h: askHint, n: newDeal });

  let opening = HOW_TO_PLAY;
  if (!practice)
    opening = `No undo, no hints. You have an hour, until ${localHour(game.expires_at)}.`;
  if (game.offline) {
    const unchecked = !(withBoard || game.difficulty) ? ", and may not be winnable" : "";
    opening = `Dealt offline. It counts as played, but on no board${unchecked}.`;
  }
  const tags = [game.offline && "Offline", !practice && title, game.difficulty].filter(Boolean);
  const board = withBoard && <DealBoard key={session.game.value.status} game={game} />;

  return (
    <div class={withBoard ? "stage with-aside" : "stage"}>
      <h1 class="unseen">{title ?? "Pyramid solitaire"}</h1>
      <Playfield
        session={session}
        hand={hand}
        marked={hint.marked}
        advice={hint.advice ?? (open && game.cleared < 3 ? opening : null)}
      >
        <Clock session={session} />
        {tags.map((tag) => (
          <p key={tag} class="tag">
            {tag}
          </p>
        ))}
      </Playfield>
      {over && !resultHidden && (
        <EndScreen
          session={session}
          onUndo={undo}
          onNewDeal={newDeal}
          onTryAgain={(seed) => action.run(() => deal({ seed, passes: game.passes }))}
          onReview={() => (open ? setSheet("review") : action.run(review))}
          onChallenge={endIfStuck}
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
          onYes={async () => session.resign()}
          onClose={() => setSheet(null)}
        >
          It counts as a loss.
        </Confirm>
      )}
      {sheet === "review" && (
        <Confirm
          title="End this game to review it?"
          yes="End and review"
          no="Keep playing"
          onYes={review}
          onClose={() => setSheet(null)}
        >
          It counts as a loss. From the review, you can try again from any move.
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
