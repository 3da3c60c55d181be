import type { Club } from "pyramid-solitaire-client";
import { me } from "../api/client";
import { token } from "../api/token";
import { type Load, useLoad } from "../ui/useLoad";

/** A player has at most twenty, so one page has them all. */
export const useOwnClubs = (): Load<Club[]> =>
  useLoad(async () => (token.peek() ? (await me.clubs()).items : []), [token.value]);
