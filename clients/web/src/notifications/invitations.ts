import { races } from "../api/client";
import { showToast } from "../ui/toast";
import { forgetInvitation } from "./feed";

/** Returns the race's path even if joining fails, since the race can still be watched. */
export async function acceptInvitation(code: string): Promise<string> {
  await races.act(code, "join").catch(showToast);
  forgetInvitation(code);
  return `/race/${code}`;
}

export async function declineInvitation(code: string): Promise<void> {
  await races.act(code, "decline");
  forgetInvitation(code);
}
