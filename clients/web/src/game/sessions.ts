/** The sessions that this tab runs: the one on the table, and any with something to send. */

import { effect, signal } from "@preact/signals";
import { useEffect, useMemo } from "preact/hooks";
import type { Game } from "pyramid-solitaire-client";
import { connection, games, serverNow } from "../api/client";
import { token } from "../api/token";
import { inWords } from "../ui/Failure";
import { showToast } from "../ui/toast";
import { awaitsImport, importWhenEnded, restartIfUntouched } from "./handover";
import { allKept, findKept, forgetKept, keep, makeRoom, storageKeyOf } from "./kept";
import { Session } from "./session";
import { isOnDeviceOnly, isUnsent, type State, stateOf } from "./state";

interface Running {
  session: Session;
  users: number;
  /** Ends it, unless it is in use or has something to send. */
  endIfIdle(): void;
  end(): void;
}

const running = new Map<string, Running>();

export const TOO_LATE = "The game had ended before your last moves reached the server.";
const UNSEEN_REFUSALS: Record<string, string> = {
  game_over: TOO_LATE,
  stale_version: "Your kept moves were dropped: that game had moved on, on another device.",
};

/** Rises when the server has had all of a game that is not on the table. Pages then read again. */
export const delivered = signal(0);

/** What the device keeps of a game, or else a start on it. */
export const stateFor = (game: Game): State =>
  findKept(game.id) ?? stateOf(game, Math.max(0, serverNow() - Date.parse(game.started_at)));

/** Stores every change, and takes over those of other tabs, until the answer is called. */
function keepStored(session: Session): () => void {
  const { key } = session.state.peek();
  let adopting = false;
  function store() {
    const state = { ...session.state.value, playedMs: session.stopwatch.ms };
    if (session.refusal.value?.code === "not_found") forgetKept(state);
    else if (!adopting) keep(state);
  }
  function adopt() {
    const theirs = findKept(key);
    if (!theirs) return;
    adopting = true;
    session.adopt(theirs);
    adopting = false;
    const reached = Math.max(theirs.game.version, (theirs.queue.at(-1)?.version ?? -1) + 1);
    if (session.version.peek() > reached) store();
  }
  const listening = new AbortController();
  addEventListener("storage", (event) => event.key === storageKeyOf(key) && adopt(), listening);
  // A tab that was frozen has missed those events, and one that is closed gets no other notice.
  const onShownOrHidden = () => (document.hidden ? store() : adopt());
  document.addEventListener("visibilitychange", onShownOrHidden, listening);
  const stop = effect(store);
  return () => {
    store();
    stop();
    listening.abort();
  };
}

function start(state: State): Running {
  const session = new Session(connection, games.resign, state);
  session.beforeFirstMove = () => restartIfUntouched(session);
  const hasWork = () =>
    isOnDeviceOnly(session.game.value) ? awaitsImport(session) : session.unsent.value;
  let leftUnsent = isUnsent(state);
  const stops = [
    keepStored(session),
    importWhenEnded(session),
    effect(() => void (hasWork() || setTimeout(() => one.endIfIdle()))),
    session.refusal.subscribe((refusal) => {
      if (!refusal || one.users) return;
      showToast(
        UNSEEN_REFUSALS[refusal.code] ?? `Your kept moves were refused. ${inWords(refusal)}`,
      );
    }),
    () => session.close(),
  ];
  const one: Running = {
    session,
    users: 0,
    endIfIdle() {
      if (one.users) return;
      leftUnsent ||= hasWork();
      if (hasWork()) return;
      if (leftUnsent && stops.length) delivered.value++;
      one.end();
    },
    end() {
      if (running.get(state.key) === one) running.delete(state.key);
      for (const stop of stops.splice(0)) stop();
    },
  };
  running.set(state.key, one);
  return one;
}

/** Sends what earlier visits left unsent. */
export function sendKeptGames(): void {
  makeRoom();
  for (const state of allKept().filter(isUnsent)) {
    if (!running.has(state.key) && (token.peek() || state.game.offline)) start(state);
  }
}

/** For when this device stops being its player on purpose. */
export function forgetGames(which: (state: State) => boolean = () => true): void {
  for (const state of allKept().filter(which)) {
    running.get(state.key)?.end();
    forgetKept(state);
  }
}

/** A session outlives its page until its last move is answered. Its clock runs while it is in view. */
export function useSession(state: State): Session {
  const one = useMemo(() => {
    const one = running.get(state.key) ?? start(findKept(state.key) ?? state);
    one.users++;
    return one;
  }, [state.key]);

  useEffect(() => {
    const { stopwatch } = one.session;
    const follow = () => stopwatch.run(!document.hidden);
    follow();
    document.addEventListener("visibilitychange", follow);
    return () => {
      document.removeEventListener("visibilitychange", follow);
      if (--one.users === 0) stopwatch.run(false);
      one.endIfIdle();
    };
  }, [one]);
  return one.session;
}
