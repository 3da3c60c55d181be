import { useEffect, useState } from "preact/hooks";
import { me, down as serverDown } from "../api/client";
import { signOuts, token } from "../api/token";
import { allKept } from "../game/kept";
import { isUnsent } from "../game/state";
import { Banner } from "../news/Banner";
import { whereMovesAre } from "../play/Unsent";
import { showToast, toast } from "../ui/toast";
import { useLoad } from "../ui/useLoad";

/** A blip shorter than this is not worth a banner. */
const GRACE_MS = 700;

export function Notices() {
  const down = serverDown.value;
  const banned = useLoad(async () => token.peek() && (await me.get()).banned, [token.value]).value;
  const [offline, setOffline] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setOffline(down), down ? GRACE_MS : 0);
    return () => clearTimeout(timer);
  }, [down]);
  useEffect(() => {
    if (!signOuts.value) return;
    const unsent = allKept().some(isUnsent)
      ? " Its unsent moves are lost, and games dealt offline go to whoever plays here next."
      : "";
    showToast(`This device was signed out. Its key is no longer known.${unsent}`);
  }, [signOuts.value]);

  return (
    <div class="notices" role="status" aria-label="Notices">
      <Banner />
      {offline && <p class="strip offline">Reconnecting… {whereMovesAre()}</p>}
      {banned && !offline && <p class="strip">You are banned here, and can only look.</p>}
      {toast.value && <p>{toast.value}</p>}
    </div>
  );
}
