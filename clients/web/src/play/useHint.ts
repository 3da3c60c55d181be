import { useState } from "preact/hooks";
import { games } from "../api/routes";
import type { Hint } from "../api/types";
import { namesAt } from "../game/narration";
import type { Session } from "../game/session";
import { spotsOf, type Table } from "../game/table";
import { counted } from "../ui/format";
import { showToast } from "../ui/toast";
import { useAction } from "../ui/useAction";

function adviceOf({ verdict, move, undo_count }: Hint, table: Table): string {
  if (move === "draw") return "Hint: draw a card.";
  if (move === "recycle") return "Hint: turn the waste over.";
  if (move) return `Hint: take the ${namesAt(table, spotsOf(table, move))}.`;
  if (verdict !== "unwinnable") return "This position is too tangled for a hint.";
  if (undo_count === null) return "This deal can’t be cleared in this mode.";
  return `No win from here. Undo ${counted(undo_count, "move")} to get it back.`;
}

/** A hint lasts until the game moves on. */
export function useHint(session: Session) {
  const [last, setLast] = useState<Hint | null>(null);
  const action = useAction(showToast);
  const table = session.table.value;
  const hint = last?.version === session.version.value ? last : null;
  return {
    marked: hint?.move ? spotsOf(table, hint.move) : [],
    advice: action.busy ? "Thinking…" : hint && adviceOf(hint, table),
    ask: () =>
      action.run(async () => {
        await session.drained();
        setLast(await games.hint(session.id));
      }),
  };
}
