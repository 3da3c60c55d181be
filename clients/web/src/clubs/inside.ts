import type { Club } from "pyramid-solitaire-client";

/** What each part of a club's page is given. */
export interface Inside {
  club: Club;
  viewerId: string;
  /** It changes whenever the club has been read again, and the parts then follow. */
  loadedAt: number;
  reload(): void;
}

interface Paged<T> {
  items: T[];
  next: string | null;
}

/** For a club's members and bars, which are few enough to read whole. */
export async function allOf<T>(
  page: (query: { limit: number; cursor?: string }) => Promise<Paged<T>>,
  cursor?: string,
): Promise<T[]> {
  const { items, next } = await page({ limit: 200, cursor });
  return next ? [...items, ...(await allOf(page, next))] : items;
}
