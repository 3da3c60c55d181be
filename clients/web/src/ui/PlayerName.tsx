import type { ComponentChildren } from "preact";
import type { Player } from "pyramid-solitaire-client";
import { quoted } from "./format";

/** A player, or a recording in a player's place. */
export type Named = Player & { racer_type?: string; level?: number | null };

const RECORDINGS: Record<string, string> = { house: "computer", ghost: "ghost" };

/** What a recording is called wherever it shows. Undefined for a real player. */
export const recordingLabel = ({ racer_type }: Named): string | undefined =>
  RECORDINGS[racer_type ?? ""];

/** For where there is no room for a tag. */
export function labelledName(player: Named): string {
  const label = recordingLabel(player);
  return label ? `${quoted(player.name)} (${label})` : player.name;
}

interface Props {
  player: Named;
  mine?: boolean;
  /** More tags. */
  children?: ComponentChildren;
}

export function PlayerName({ player, mine, children }: Props) {
  return (
    <span class="player-name">
      <bdi class="clipped">{player.name}</bdi> {mine && <span class="tag">you</span>}{" "}
      {player.bot && <span class="tag">{recordingLabel(player) ?? "bot"}</span>} {children}
    </span>
  );
}

export function Rank({ rank }: { rank: number | null }) {
  return <span class={`rank rank-${rank}`}>{rank ?? "–"}</span>;
}
