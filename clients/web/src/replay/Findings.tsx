import { games } from "../api/client";
import { useLoad } from "../ui/useLoad";
import { Curve } from "./Curve";
import { faultInWords, faultsIn } from "./judging";
import { Verdict } from "./Verdict";

/** An analysis without a table. */
export function Findings({ gameId }: { gameId: string }) {
  const analysis = useLoad(() => games.analysis(gameId), [gameId]);
  const game = useLoad(() => games.get(gameId), [gameId]).value;
  const found = analysis.value;
  return (
    <>
      <Verdict analysis={analysis} />
      {found && game && <Curve analysis={found} moves={game.moves} />}
      {found &&
        faultsIn(found).map((fault) => (
          <p key={fault.index}>
            <b>Move {fault.index + 1}.</b> {faultInWords(fault)}
          </p>
        ))}
      <p class="soft">It goes by the cards that you had seen, and gives none of the others away.</p>
    </>
  );
}
