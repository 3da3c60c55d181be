import { useState } from "preact/hooks";
import { Loaded } from "../ui/Loaded";
import { Sheet } from "../ui/Sheet";
import { useLoad } from "../ui/useLoad";

function Later({ gameId }: { gameId: string }) {
  const script = useLoad(() => import("./Findings"), []);
  return <Loaded load={script}>{({ Findings }) => <Findings gameId={gameId} />}</Loaded>;
}

/** For the player's own game while its deal is still secret, and so has no replay. */
export function EarlyReview({ gameId }: { gameId: string }) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <button type="button" class="button" onClick={() => setOpen(true)}>
        Review
      </button>
      {open && (
        <Sheet title="Review" onClose={() => setOpen(false)}>
          <Later gameId={gameId} />
        </Sheet>
      )}
    </>
  );
}
