import type { ComponentChildren } from "preact";
import type { Player } from "../api/types";

interface Props {
  player: Player;
  mine?: boolean;
  /** More tags. */
  children?: ComponentChildren;
}

export function PlayerName({ player, mine, children }: Props) {
  return (
    <span class="player-name">
      <bdi class="clipped">{player.name}</bdi> {mine && <span class="tag">you</span>}{" "}
      {player.bot && <span class="tag">bot</span>} {children}
    </span>
  );
}

export function Rank({ rank }: { rank: number | null }) {
  return <span class={`rank rank-${rank}`}>{rank ?? "–"}</span>;
}
