import type { Club } from "pyramid-solitaire-client";

/** The props of each section of a club's page. */
export interface ClubProps {
  club: Club;
  viewerId: string;
  /** Changes each time the club is reloaded, so that the sections reload too. */
  loadedAt: number;
  reload(): void;
}

interface Paged<T> {
  items: T[];
  next: string | null;
}

/** Fetches every page of a short list, such as a club's members or bars. */
export async function fetchAllPages<T>(
  page: (query: { limit: number; cursor?: string }) => Promise<Paged<T>>,
  cursor?: string,
): Promise<T[]> {
  const { items, next } = await page({ limit: 200, cursor });
  return next ? [...items, ...(await fetchAllPages(page, next))] : items;
}
