export const clubPath = (id: string): string => `/clubs/${id}`;

/** Accepts an invitation code, or pasted text that contains its link. */
export const joinPath = (typed: string): string =>
  `/join/${(/\/join\/(\w+)/.exec(typed) ?? /(\w+)/.exec(typed))?.[1] ?? "-"}`;
