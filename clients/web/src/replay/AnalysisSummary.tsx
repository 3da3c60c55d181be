import { games } from "../api/client";
import { useLoad } from "../ui/useLoad";
import { describeMistake, mistakesIn } from "./analysis";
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
        mistakesIn(found).map((mistake) => (
          <p key={mistake.index}>
            <b>Move {mistake.index + 1}.</b> {describeMistake(mistake)}
          </p>
        ))}
      <p class="muted">The review uses only the cards that you saw, and reveals no others.</p>
    </>
  );
}
