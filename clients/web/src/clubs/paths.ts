export const clubPath = (id: string): string => `/clubs/${id}`;

/** Takes an invitation, or a pasted message with its link. */
export const joinPath = (typed: string): string =>
  `/join/${(/\/join\/(\w+)/.exec(typed) ?? /(\w+)/.exec(typed))?.[1] ?? "-"}`;
