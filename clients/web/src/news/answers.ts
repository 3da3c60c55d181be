import { races } from "../api/client";
import { showToast } from "../ui/toast";
import { forgetInvitation } from "./feed";

/** Answers the race's address. Without a seat it can still be watched. */
export async function takeSeat(code: string): Promise<string> {
  await races.act(code, "join").catch(showToast);
  forgetInvitation(code);
  return `/race/${code}`;
}

export async function decline(code: string): Promise<void> {
  await races.act(code, "decline");
  forgetInvitation(code);
}
