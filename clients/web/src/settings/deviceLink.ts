/** A link that signs another device in. Its secret is in the fragment, which no server sees. */

import { signal } from "@preact/signals";
import { at, linkTo } from "../browser/address";

const MARK = "#key=";

export const offeredKey = signal<string | null>(null);

export const deviceLink = (key: string): string => linkTo(`/settings${MARK}${key}`);

/** Moves the key out of the address, before history or a shared screen can keep it. */
export function takeOfferedKey(): void {
  if (!location.hash.startsWith(MARK)) return;
  if (location.pathname === at("/settings")) offeredKey.value = location.hash.slice(MARK.length);
  history.replaceState(null, "", location.pathname + location.search);
}

/** The key in pasted text: bare or in its link, in quotes, or broken over lines. */
export const keyIn = (pasted: string): string =>
  (pasted.split(MARK).at(-1) ?? "")
    .replace(/[^\w-]/g, "")
    .replace(/^(pyr|link)_/i, (start) => start.toLowerCase());
