import type { Analysis } from "pyramid-solitaire-client";
import { chancesOf, faultsIn, percent } from "./judging";
import "./curve.css";

/** The chance of winning, move by move, with a mark at each slip. */
export function Curve({ analysis, moves }: { analysis: Analysis; moves: number }) {
  const points = chancesOf(analysis, moves);
  const line = points.map(([step, chance]) => `${step},${1 - chance}`).join(" ");
  const from = percent(points[0]?.[1] ?? 0);
  const to = percent(points.at(-1)?.[1] ?? 0);
  return (
    <div class="curve" role="img" aria-label={`The chance of winning, from ${from} to ${to}`}>
      <svg viewBox={`0 0 ${moves || 1} 1`} preserveAspectRatio="none" aria-hidden="true">
        <polygon points={`0,1 ${line} ${moves},1`} />
        <polyline points={line} />
      </svg>
      <small>Chance to win</small>
      {faultsIn(analysis).map(({ index, best_chance }) => (
        <span
          key={index}
          class="mistake"
          style={{ "--at": index / moves, "--chance": best_chance }}
        />
      ))}
    </div>
  );
}
