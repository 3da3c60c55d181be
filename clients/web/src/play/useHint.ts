import { useEffect, useState } from "preact/hooks";
import { Refusal } from "../api/refusal";
import { games } from "../api/routes";
import type { Hint } from "../api/types";
import { namesAt } from "../game/narration";
import type { Session } from "../game/session";
import { spotsOf, type Table } from "../game/table";
import { inWords } from "../ui/Failure";
import { counted } from "../ui/format";
import { showToast } from "../ui/toast";
import { useLoad } from "../ui/useLoad";

function adviceOf({ verdict, move, undo_count }: Hint, table: Table): string {
  if (move === "draw") return "Hint: draw a card.";
  if (move === "recycle") return "Hint: turn the waste over.";
  if (move) return `Hint: take the ${namesAt(table, spotsOf(table, move))}.`;
  if (verdict !== "unwinnable") return "This position is too tangled for a hint.";
  if (undo_count === null) return "This deal can’t be cleared in this mode.";
  return `No win from here. Undo ${counted(undo_count, "move")} to get it back.`;
}

/** A hint, or the wait for one, lasts until the game moves on. A busy solver is asked again. */
export function useHint(session: Session) {
  const [askedAt, setAskedAt] = useState<number | null>(null);
  const table = session.table.value;
  const version = session.version.value;
  const wanted = askedAt === version;
  const { value, error, reload } = useLoad(async () => {
    if (!wanted) return null;
    await session.drained();
    return games.hint(session.id);
  }, [wanted && version]);
  const hint = value?.version === version ? value : null;
  const retrying = error instanceof Refusal && error.passing;
  useEffect(() => {
    if (error && !retrying) showToast(error);
  }, [error]);

  let advice = hint && adviceOf(hint, table);
  if (wanted && !value && !error) advice = "Thinking…";
  if (retrying) advice = `${inWords(error)} We’ll keep trying.`;
  return {
    marked: hint?.move ? spotsOf(table, hint.move) : [],
    advice,
    ask: () => (error ? reload() : setAskedAt(session.version.peek())),
  };
}
