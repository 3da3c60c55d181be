/** Extracts a race code from a pasted link, or from a code typed with spaces or dashes. */
export const parseRaceCode = (typed: string): string =>
  (/^.*\/race\/(\w+)/is.exec(typed)?.[1] ?? typed)
    .normalize("NFKC")
    .replace(/[^\p{L}\p{N}]/gu, "")
    .toUpperCase();
