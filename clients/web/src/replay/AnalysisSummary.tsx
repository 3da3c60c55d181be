import { games } from "../api/client";
import { pluralize } from "../ui/format";
import { useLoad } from "../ui/useLoad";
import { compareChances, describeFault } from "./analysis";
import { ChanceCurve } from "./ChanceCurve";
import { tellStory } from "./story";
import { Verdict } from "./Verdict";

/** A game's analysis without its cards. */
export function AnalysisSummary({ gameId }: { gameId: string }) {
  const { value: analysis, error } = useLoad(() => games.analysis(gameId), [gameId]);
  const game = useLoad(() => games.get(gameId), [gameId]).value;
  const story = analysis && tellStory(analysis);
  const [worst, ...others] = story?.mistakes ?? [];
  return (
    <>
      <Verdict story={story} error={error} explained={worst} />
      {worst && <p class="muted">{compareChances(worst)}</p>}
      {analysis && game && <ChanceCurve analysis={analysis} moves={game.moves} />}
      {others.length > 0 && (
        <details>
          <summary>{pluralize(others.length, "other mistake")}</summary>
          {others.map((mistake) => (
            <p key={mistake.index}>{describeFault(mistake)}</p>
          ))}
        </details>
      )}
      <p class="muted">The review uses only the cards that you saw, and reveals no others.</p>
    </>
  );
}
