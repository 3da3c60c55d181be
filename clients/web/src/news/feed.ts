/** The player's events, and which of them still call for a tap. */
import { signal } from "@preact/signals";
import type { Event, Race, Refusal } from "pyramid-solitaire-client";
import { keepWatching } from "pyramid-solitaire-client";
import { connection, me } from "../api/client";
import { isRacing } from "../race/racers";
import { quoted } from "../ui/format";
import { showToast } from "../ui/toast";

export type Call = Pick<Event, "type" | "race_code" | "by">;

/** Oldest first, and one for a race at most. */
export const calls = signal<Call[]>([]);
export const invitations = signal<Event[]>([]);

const CALLING = [
  "invited",
  "race_started",
  "race_finished",
  "race_cancelled",
  "next_round",
  "removed",
  "club_race",
  "club_removed",
];
const RETRY_MS = 5000;
/** No event tells the invited that a lobby has closed. */
const RECHECK_MS = 10_000;

export function dismiss(unwanted: (call: Call) => boolean): void {
  if (calls.peek().some(unwanted)) calls.value = calls.peek().filter((call) => !unwanted(call));
}

function raise(call: Call): void {
  const outdated = ({ type, race_code }: Call) =>
    race_code === call.race_code || ["race_finished", "next_round", "club_race"].includes(type);
  calls.value = [...calls.peek().filter((other) => !outdated(other)), call];
}

function keepInvitations(open: Event[]): void {
  invitations.value = open;
  dismiss(
    (call) => call.type === "invited" && !open.some((one) => one.race_code === call.race_code),
  );
}

export const forgetInvitation = (code: string | null) =>
  keepInvitations(invitations.peek().filter(({ race_code }) => race_code !== code));

function take(event: Event): void {
  if (event.type === "declined")
    showToast(`${quoted(event.by?.name ?? "Someone")} can’t race now.`);
  if (!CALLING.includes(event.type)) return;
  forgetInvitation(event.race_code);
  if (event.type === "invited") invitations.value = [...invitations.peek(), event];
  raise(event);
}

const awaitsViewer = (race: Race) => race.start === "together" && isRacing(race);

/** Follows the present player's events until the answer is called. */
export function followEvents(): () => void {
  let wanted = true;
  let unwatch: (() => void) | undefined;
  let retry: ReturnType<typeof setTimeout>;

  async function begin() {
    const open = await me.invitations();
    const latest = await me.races({ limit: 3 });
    if (!wanted) return;
    keepInvitations(open.items);
    open.items.forEach(raise);
    for (const { code } of latest.items.filter(awaitsViewer))
      raise({ type: "race_started", race_code: code, by: null });
    let { after } = open;
    unwatch = keepWatching(
      connection,
      () => ({ events: true, after }),
      (message) => {
        // The server refuses a place that it does not have, as after a restored backup.
        if (message.type === "error") beginLater();
        if (message.type !== "event" || message.event.id <= after) return;
        after = message.event.id;
        take(message.event);
      },
    );
  }

  function beginLater(refusal?: Refusal) {
    unwatch?.();
    unwatch = undefined;
    const waitMs = Math.max(RETRY_MS, refusal?.retryAfterMs ?? 0);
    if (wanted) retry = setTimeout(() => begin().catch(beginLater), waitMs);
  }

  const recheck = setInterval(async () => {
    if (!invitations.peek().length || document.hidden) return;
    const open = await me.invitations().catch(() => null);
    if (!(open && wanted)) return;
    keepInvitations([...open.items, ...invitations.peek().filter(({ id }) => id > open.after)]);
  }, RECHECK_MS);

  begin().catch(beginLater);
  return () => {
    wanted = false;
    unwatch?.();
    clearTimeout(retry);
    clearInterval(recheck);
    calls.value = [];
    invitations.value = [];
  };
}
