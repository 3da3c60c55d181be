import type { ComponentChildren } from "preact";
import type { Player } from "pyramid-solitaire-client";
import { at } from "../browser/address";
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

export const profilePath = (id: string): string => `/player/${id}`;

const looks = (name: string) =>
  name
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\s\p{Default_Ignorable_Code_Point}]/gu, "");
const counts = new WeakMap<readonly Named[], Map<string, Set<string>>>();

/** The end of the player's id, if another in the list has a name that looks the same. */
export function namesakeTag(player: Named, among: readonly Named[]): string | null {
  const idsByName = counts.get(among) ?? new Map<string, Set<string>>();
  const key = (one: Named) => `${recordingLabel(one)} ${looks(one.name)}`;
  if (!counts.has(among)) {
    for (const one of among) idsByName.set(key(one), new Set(idsByName.get(key(one))).add(one.id));
    counts.set(among, idsByName);
  }
  const others = [...(idsByName.get(key(player)) ?? [])].some((id) => id !== player.id);
  return others ? `#${player.id.slice(-4)}` : null;
}

export function Namesake({ player, among }: { player: Named; among: readonly Named[] }) {
  const tag = namesakeTag(player, among);
  return (
    tag && (
      <small class="namesake" translate={false}>
        {tag}
      </small>
    )
  );
}

interface Props {
  player: Named;
  mine?: boolean;
  /** The list that the name is in. */
  among?: readonly Named[];
  /** It leads to the player's profile. */
  linked?: boolean;
  /** More tags. */
  children?: ComponentChildren;
}

export function PlayerName({ player, mine, among = [], linked, children }: Props) {
  const name = <bdi class="clipped">{player.name}</bdi>;
  return (
    <span class="player-name">
      {linked ? <a href={at(profilePath(player.id))}>{name}</a> : name}{" "}
      <Namesake player={player} among={among} /> {mine && <span class="tag">you</span>}{" "}
      {player.bot && <span class="tag">{recordingLabel(player) ?? "bot"}</span>} {children}
    </span>
  );
}

export function Rank({ rank }: { rank: number | null }) {
  return <span class={`rank rank-${rank}`}>{rank ?? "–"}</span>;
}
