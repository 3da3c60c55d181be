import { useEffect, useRef, useState } from "preact/hooks";
import type { Club, Race, Series } from "pyramid-solitaire-client";
import { keepWatching, nullIfMissing } from "pyramid-solitaire-client";
import { clubs, connection, races, series as seriesRoutes } from "../api/client";
import { calls, dismiss } from "../news/feed";
import { showToast } from "../ui/toast";
import { useFresh } from "../ui/useFresh";
import { useLoad } from "../ui/useLoad";
import { isRacing, takesPlayers } from "./racers";
import { wayToCurrentRound } from "./rounds";

/** Everything that one address shows, from the first lobby to the final podium. */
export interface Evening {
  race: Race;
  /** The round after it, while the viewer is still reading this one's result. */
  next: Race | null;
  series: Series | undefined;
  viewerId: string | null;
  /** The race's club, if the viewer is in it; undefined until that is known. */
  club: Club | null | undefined;
  hosting: boolean;
  /** The viewer has had a seat, so a lock does not keep them out. */
  regular: boolean;
  removed: boolean;
  /** A spectator is to be seated as soon as the next round opens. */
  seatWanted: boolean;
  wantSeat(wanted: boolean): void;
  /** Takes the answer to an action, ahead of its push, and shows that round. */
  accept(race: Race): void;
}

export interface Arrival {
  /** The last is shown. */
  way: [Race, ...Race[]];
  viewerId: string | null;
}

/** A racer moves on when they take a seat, and an audience at once. One result stays put. */
export type Following = "as a racer" | "as an audience" | "never";

/** New watches begin before old ones end, so the viewer never seems to have left. */
function useRaces(codes: string[], hear: (race: Race) => void): void {
  const stops = useRef(new Map<string, () => void>()).current;
  const keepOnly = (wanted: string[]) => {
    for (const race_code of wanted.filter((code) => !stops.has(code))) {
      const stop = keepWatching(
        connection,
        () => ({ race_code }),
        (message) =>
          message.type === "race" && message.race.code === race_code && hear(message.race),
      );
      stops.set(race_code, stop);
    }
    for (const [code, stop] of stops) if (!wanted.includes(code) && stops.delete(code)) stop();
  };
  useEffect(() => keepOnly(codes), [codes.join()]);
  useEffect(() => () => keepOnly([]), []);
}

/** The banner need not tell what this page shows. Answers whether the viewer has been removed. */
function useOwnCalls(codes: string[], race: Race, following: Following): boolean {
  const [removed, setRemoved] = useState(false);
  const cardsElsewhere = following !== "as a racer" && isRacing(race);
  useEffect(() => {
    const own = calls.value.filter(({ race_code }) => codes.includes(race_code ?? ""));
    if (own.some(({ type }) => type === "removed")) setRemoved(true);
    dismiss((call) => own.includes(call) && !(cardsElsewhere && call.type === "race_started"));
  }, [calls.value, codes.join(), cardsElsewhere]);
  useEffect(() => void (race.me && takesPlayers(race) && setRemoved(false)), [race.me?.id]);
  return removed;
}

export function useEvening({ way, viewerId }: Arrival, following: Following): Evening {
  const first = way.at(-1) ?? way[0];
  const [known, setKnown] = useState(Object.fromEntries(way.map((race) => [race.code, race])));
  const [code, setCode] = useState(first.code);
  const [seatWanted, wantSeat] = useState(false);
  const viewer = useRef({ id: viewerId, sat: way.some(({ me }) => me) }).current;

  const note = (race: Race) =>
    setKnown((old) =>
      (old[race.code]?.version ?? -1) > race.version ? old : { ...old, [race.code]: race },
    );
  const accept = (race: Race) => {
    note(race);
    setCode(race.code);
  };

  const race = known[code] ?? first;
  if (race.me) Object.assign(viewer, { id: race.me.id, sat: true });
  const nextCode = following === "never" ? null : race.rematch_code;
  const after = known[nextCode ?? ""];
  const next = after && after.status !== "cancelled" ? after : null;
  useRaces(nextCode ? [code, nextCode] : [code], note);
  const removed = useOwnCalls(Object.keys(known), race, following);

  const reading = following === "as a racer" && race.me && next && takesPlayers(next) && !next.me;
  useEffect(() => {
    if (!next || reading) return;
    // Unlike `join`, a rematch still gets a seat during the countdown.
    if (seatWanted && !next.me) races.act(code, "rematch").then(note, showToast);
    wantSeat(false);
    setCode(next.code);
  }, [next?.code, reading]);

  const calledOff = race.status === "cancelled" && following !== "never";
  useEffect(() => {
    if (!calledOff) return;
    wayToCurrentRound(way[0].code).then((back) => {
      const current = back.at(-1) ?? back[0];
      if (current.code !== code) showToast("That round was called off.");
      accept(current);
    }, showToast);
  }, [calledOff, code]);

  const changes = race.status === "finished" ? race.version : 0;
  const latest = useFresh(() => seriesRoutes.get(code), [code, changes, race.rounds]);
  const club = useLoad(
    async () => (race.club_id && viewer.id ? clubs.get(race.club_id).catch(nullIfMissing) : null),
    [race.club_id, race.club_id && race.me?.id],
  ).value;
  const series = latest?.code === race.series.code ? latest : undefined;
  return {
    race,
    next,
    series,
    viewerId: viewer.id,
    club,
    hosting: race.host_id === viewer.id && race.format !== "quick",
    regular: viewer.sat || Boolean(series?.standings.some(({ player }) => player.id === viewer.id)),
    removed,
    seatWanted,
    wantSeat,
    accept,
  };
}
