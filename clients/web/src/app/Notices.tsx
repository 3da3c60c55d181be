import { useEffect, useState } from "preact/hooks";
import { down as serverDown } from "../api/client";
import { signOuts } from "../api/token";
import { Banner } from "../news/Banner";
import { whereMovesAre } from "../play/Unsent";
import { showToast, toast } from "../ui/toast";

/** A blip shorter than this is not worth a banner. */
const GRACE_MS = 700;

export function Notices() {
  const down = serverDown.value;
  const [offline, setOffline] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setOffline(down), down ? GRACE_MS : 0);
    return () => clearTimeout(timer);
  }, [down]);
  useEffect(() => {
    if (signOuts.value) showToast("This device was signed out. Its key is no longer known.");
  }, [signOuts.value]);

  return (
    <div class="notices" role="status" aria-label="Notices">
      <Banner />
      {offline && <p class="offline">Reconnecting… {whereMovesAre()}</p>}
      {toast.value && <p>{toast.value}</p>}
    </div>
  );
}
