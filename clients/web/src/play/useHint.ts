import { useEffect, useState } from "preact/hooks";
import type { Hint } from "pyramid-solitaire-client";
import { Refusal, spotsOf, type Table } from "pyramid-solitaire-client";
import { down, games } from "../api/client";
import { namesAt } from "../game/narration";
import type { Session } from "../game/session";
import { inWords } from "../ui/Failure";
import { counted } from "../ui/format";
import { showToast } from "../ui/toast";
import { useLoad } from "../ui/useLoad";

const NEEDS_SERVER = {
  offline: "Hints come from the server, so an offline game has none.",
  down: "Hints come from the server. Yours comes once it is back.",
};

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
  const unreachable = down.value || session.game.value.offline;
  const { value, error, reload } = useLoad(async () => {
    if (!wanted || session.game.value.offline) return null;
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
  if (wanted && unreachable) advice = NEEDS_SERVER[session.game.value.offline ? "offline" : "down"];
  else if (retrying) advice = `${inWords(error)} We’ll keep trying.`;
  return {
    marked: hint?.move ? spotsOf(table, hint.move) : [],
    advice,
    ask: () => (error ? reload() : setAskedAt(session.version.peek())),
  };
}
