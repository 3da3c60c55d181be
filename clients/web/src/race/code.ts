/** The code in what someone typed or pasted: a whole link, or the code with spaces or dashes. */
export const codeIn = (typed: string): string =>
  (/^.*\/race\/(\w+)/is.exec(typed)?.[1] ?? typed)
    .normalize("NFKC")
    .replace(/[^\p{L}\p{N}]/gu, "")
    .toUpperCase();
