import { useRoute } from "preact-iso";
import { shareUrl, useAddress } from "../browser/address";
import { joinPath } from "../clubs/paths";
import type { Room } from "./useRoom";

const ADMITTING = "?admit=1";

/**
 * The link to share, which keeps leading to the current round.
 *
 * A club's admin may choose one that also joins the club. It is never the default, since a big
 * screen may be streamed. The choice is in the address, so that it survives a reload.
 */
export function useRoomLink({ race, club }: Room) {
  const { path, route } = useAddress();
  const { code } = race.series;
  const invite = useRoute().query.admit ? club?.invite : null;
  return {
    link: shareUrl(invite ? joinPath(invite, code) : `/race/${code}`),
    mayAdmit: Boolean(club?.invite),
    admits: Boolean(invite),
    setAdmits: (admits: boolean) => route(path + (admits ? ADMITTING : ""), true),
    /** Carries the choice to another view of the race. */
    viewPath: (view = "") => `/race/${code}${view}${invite ? ADMITTING : ""}`,
  };
}
