import { useState } from "preact/hooks";
import type { Passes } from "pyramid-solitaire-client";
import { me, serverDown } from "../api/client";
import { token } from "../api/token";
import { useAddress } from "../browser/address";
import { FIELD_SIZE, SKILL_GAMES } from "../game/skill";
import { PassChoice } from "../ui/Choice";
import { ErrorMessage } from "../ui/ErrorMessage";
import { Sheet } from "../ui/Sheet";
import { useAction } from "../ui/useAction";
import { useLoad } from "../ui/useLoad";
import { useTapGuard } from "../ui/useTapGuard";
import { startDeal } from "./deals";

interface Props {
  passes: Passes;
  onStart(passes: Passes): Promise<void>;
  onClose(): void;
}

/** Says what a ranked game counts for. That has to come before the deal, which starts the clock. */
export function RankedSheet({ onStart, onClose, ...initial }: Props) {
  const [passes, setPasses] = useState(initial.passes);
  const action = useAction();
  const enabled = useTapGuard() && !serverDown.value;
  const openGames = useLoad(
    async () => (token.peek() ? (await me.games({ kind: "ranked", status: "playing" })).items : []),
    [],
  ).value;
  const resumes = openGames?.some((game) => game.passes === passes);
  return (
    <Sheet title="Play ranked" onClose={onClose}>
      <div class="stack two-columns">
        <p>
          Your deal is also played by {FIELD_SIZE} computer racers. You score 1 for each that you
          beat, on cards and then time. Your last {SKILL_GAMES} games add up to your{" "}
          <b>skill score</b>, which ranks you.
        </p>
        <p>
          No undo or hints, and up to an hour. If you resign or abandon the game, it is scored on
          the cards you have cleared: with none, it scores 0.
        </p>
        <PassChoice value={passes} onChange={setPasses} />
        <div class="actions">
          <button
            type="button"
            class="button primary"
            aria-disabled={action.busy || !enabled}
            onClick={() => enabled && action.run(() => onStart(passes))}
          >
            {resumes ? "Resume your open game" : "Start the clock"}
          </button>
        </div>
        {serverDown.value && (
          <p class="muted">Ranked games need the server. Practice works without it.</p>
        )}
        <ErrorMessage error={action.error} />
      </div>
    </Sheet>
  );
}

/** "Play ranked", for pages other than the table. */
export function PlayRankedButton({ passes }: { passes: Passes }) {
  const { route } = useAddress();
  const [open, setOpen] = useState(false);
  const start = async (passes: Passes) => route(await startDeal({ kind: "ranked", passes }));
  return (
    <>
      <button type="button" class="button primary" onClick={() => setOpen(true)}>
        Play ranked
      </button>
      {open && <RankedSheet passes={passes} onStart={start} onClose={() => setOpen(false)} />}
    </>
  );
}
