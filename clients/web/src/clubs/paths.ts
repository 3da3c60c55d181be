import type { Passes } from "pyramid-solitaire-client";

export const clubPath = (id: string, passes?: Passes): string =>
  `/clubs/${id}${passes ? `?passes=${passes}` : ""}`;

/** Accepts an invitation code, or pasted text that contains its link. A race adds a seat in it. */
export function joinPath(typed: string, raceCode = /\?race=(\w+)/.exec(typed)?.[1]): string {
  const invite = (/\/join\/(\w+)/.exec(typed) ?? /(\w+)/.exec(typed))?.[1] ?? "-";
  return `/join/${invite}${raceCode ? `?race=${raceCode}` : ""}`;
}
