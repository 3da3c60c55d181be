/** A link that signs another device in. The secret is in the fragment, which no server receives. */

import { signal } from "@preact/signals";
import { shareUrl, withSubPath } from "../browser/address";

const FRAGMENT_PREFIX = "#key=";

export const keyFromLink = signal<string | null>(null);

export const deviceLink = (key: string): string => shareUrl(`/settings${FRAGMENT_PREFIX}${key}`);

/** Removes the key from the URL, so that neither the history nor a shared screen shows it. */
export function takeKeyFromUrl(): void {
  if (!location.hash.startsWith(FRAGMENT_PREFIX)) return;
  if (location.pathname === withSubPath("/settings"))
    keyFromLink.value = location.hash.slice(FRAGMENT_PREFIX.length);
  history.replaceState(null, "", location.pathname + location.search);
}

/** Extracts a key from pasted text: alone or in its link, in quotes, or split over lines. */
export const parseKey = (pasted: string): string =>
  (pasted.split(FRAGMENT_PREFIX).at(-1) ?? "")
    .replace(/[^\w-]/g, "")
    .replace(/^(pyr|link)_/i, (start) => start.toLowerCase());
