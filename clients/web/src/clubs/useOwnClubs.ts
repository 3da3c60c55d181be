import type { Club } from "pyramid-solitaire-client";
import { me } from "../api/client";
import { token } from "../api/token";
import { type Load, useLoad } from "../ui/useLoad";

/** A player has at most 20 clubs, so one page is enough. */
export const useOwnClubs = (): Load<Club[]> =>
  useLoad(async () => (token.peek() ? (await me.clubs()).items : []), [token.value]);
