import { useEffect, useState } from "preact/hooks";
import type { Passes, Slip } from "pyramid-solitaire-client";
import { me } from "../api/client";
import { token } from "../api/token";
import { useLoad } from "../ui/useLoad";

const MAX_SLIPS = 10;
/** A page covers three games. */
const MAX_PAGES = 10;

/** The latest slips. Each page costs the server some seconds, so it reads only one slip ahead. */
export function useSlips(passes: Passes, isDone: (slip: Slip) => boolean) {
  const [{ slips, cursor, pages }, setRead] = useState({
    slips: [] as Slip[],
    cursor: null as string | null,
    pages: 0,
  });
  const complete =
    !token.value || (pages > 0 && !cursor) || pages === MAX_PAGES || slips.length === MAX_SLIPS;
  const wanted = !complete && slips.filter((slip) => !isDone(slip)).length < 2;
  const { value, error, reload } = useLoad(
    async () => (wanted ? me.slips({ passes, cursor }) : null),
    [wanted, cursor],
  );
  useEffect(() => {
    if (!value) return;
    const all = [...slips, ...value.items].slice(0, MAX_SLIPS);
    setRead({ slips: all, cursor: value.next, pages: pages + 1 });
  }, [value]);
  return { slips, complete, error, reload };
}
