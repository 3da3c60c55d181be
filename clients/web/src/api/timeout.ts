import { unreachable } from "pyramid-solitaire-client";

const TIMEOUT_MS = 4000;

/** Treats a slow request as unreachable, for callers that can go on without the server. */
export const withTimeout = <T>(request: Promise<T>): Promise<T> =>
  new Promise((resolve, reject) => {
    request.then(resolve, reject);
    setTimeout(() => reject(unreachable()), TIMEOUT_MS);
  });
