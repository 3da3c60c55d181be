import { games } from "../api/client";
import { useLoad } from "../ui/useLoad";
import { describePlayError, errorsIn } from "./analysis";
import { ChanceCurve } from "./ChanceCurve";
import { Verdict } from "./Verdict";

/** A game's analysis without its cards. */
export function AnalysisSummary({ gameId }: { gameId: string }) {
  const analysis = useLoad(() => games.analysis(gameId), [gameId]);
  const game = useLoad(() => games.get(gameId), [gameId]).value;
  const found = analysis.value;
  return (
    <>
      <Verdict analysis={analysis} />
      {found && game && <ChanceCurve analysis={found} moves={game.moves} />}
      {found &&
        errorsIn(found).map((error) => (
          <p key={error.index}>
            <b>Move {error.index + 1}.</b> {describePlayError(error)}
          </p>
        ))}
      <p class="muted">
        It goes by the cards that you had seen, and gives none of the others away.
      </p>
    </>
  );
}
