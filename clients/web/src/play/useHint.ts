import { useEffect, useState } from "preact/hooks";
import type { Hint } from "pyramid-solitaire-client";
import { Refusal, spotsOf, type Table } from "pyramid-solitaire-client";
import { games, serverDown } from "../api/client";
import { cardNamesAt } from "../game/narration";
import type { Session } from "../game/session";
import { describeError } from "../ui/ErrorMessage";
import { pluralize } from "../ui/format";
import { showToast } from "../ui/toast";
import { useLoad } from "../ui/useLoad";

const NEEDS_SERVER = {
  offline: "Hints need the server, so an offline game has none.",
  down: "Hints need the server. You’ll get yours when it is back.",
};

const LIVE_DEAL = "No hints until the ranked game, daily or race with this pyramid is over.";

function describeHint({ verdict, move, undo_count }: Hint, table: Table): string {
  if (move === "draw") return "Hint: draw a card.";
  if (move === "recycle") return "Hint: turn the waste over.";
  if (move) return `Hint: take the ${cardNamesAt(table, spotsOf(table, move))}.`;
  if (verdict !== "unwinnable") return "This position is too complex for a hint.";
  if (undo_count === null) return "This deal can’t be cleared in this mode.";
  return `No win from here. Undo ${pluralize(undo_count, "move")} to make it winnable.`;
}

/** A hint, or the request for one, lasts until the next move. Retries while the solver is busy. */
export function useHint(session: Session) {
  const [askedAt, setAskedAt] = useState<number | null>(null);
  const table = session.table.value;
  const version = session.version.value;
  const requested = askedAt === version;
  const unreachable = serverDown.value || session.game.value.offline;
  const { value, error, reload } = useLoad(async () => {
    if (!requested || session.game.value.offline) return null;
    await session.waitUntilSent();
    return games.hint(session.id);
  }, [requested && version]);
  const hint = value?.version === version ? value : null;
  const retrying = error instanceof Refusal && error.passing;
  const isLiveDeal = error instanceof Refusal && error.code === "not_revealed";
  useEffect(() => {
    if (error && !retrying && !isLiveDeal) showToast(error);
  }, [error]);

  let advice = hint && describeHint(hint, table);
  if (requested && !value && !error) advice = "Thinking…";
  if (isLiveDeal) advice = LIVE_DEAL;
  if (requested && unreachable)
    advice = NEEDS_SERVER[session.game.value.offline ? "offline" : "down"];
  else if (retrying) advice = `${describeError(error)} We’ll keep trying.`;
  return {
    marked: hint?.move ? spotsOf(table, hint.move) : [],
    advice,
    ask: () => (error ? reload() : setAskedAt(session.version.peek())),
  };
}
