import { races } from "../api/client";
import { orNewQuickRace } from "../race/requeue";
import { showToast } from "../ui/toast";
import { forgetInvitation } from "./feed";
import { mayStartRace } from "./startSignal";

/** Returns the race's path even if joining fails, since the race can still be watched. */
export async function acceptInvitation(code: string): Promise<string> {
  const race = await mayStartRace(races.act(code, "join").catch(orNewQuickRace(code))).catch(
    showToast,
  );
  forgetInvitation(code);
  return `/race/${race?.format === "quick" ? race.code : code}`;
}

export async function declineInvitation(code: string): Promise<void> {
  await races.act(code, "decline");
  forgetInvitation(code);
}
