export const clubPath = (id: string): string => `/clubs/${id}`;

/** Takes an invitation, or its whole link as it was pasted. */
export const joinPath = (typed: string): string =>
  `/join/${/([a-z0-9]+)[^a-z0-9]*$/i.exec(typed.split("?")[0] ?? "")?.[1] ?? "-"}`;
