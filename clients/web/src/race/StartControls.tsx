import type { ComponentChildren } from "preact";
import type { Race } from "pyramid-solitaire-client";
import { races } from "../api/client";
import { ActionButton } from "../ui/ActionButton";
import { Failure } from "../ui/Failure";
import { localTime, someNames } from "../ui/format";
import { Icon } from "../ui/Icon";
import { TimeUntil } from "../ui/TimeUntil";
import { useAction } from "../ui/useAction";
import { useAlarm } from "../ui/useTitle";
import { isDone, isReal } from "./racers";
import type { Evening } from "./useEvening";
import { hostName } from "./words";

/** As `rematch_wait` in the service's `races/formats.py`. */
const SEATS_KEPT_MS = 15_000;

export function startsItself({ countdown_at, scheduled_for }: Race): ComponentChildren {
  if (!countdown_at) return null;
  const wait = <TimeUntil moment={countdown_at} />;
  if (!scheduled_for) return <>Starting in {wait}, so that the others can take a seat.</>;
  return (
    <>
      Starts in {wait}, on {localTime(countdown_at)}, with those who are here then.
    </>
  );
}

function anytimeNote(race: Race, hosting: boolean): string {
  const open = race.players.filter((racer) => isReal(racer) && !isDone(racer));
  if (race.closed_at) {
    const playing = open.filter(({ status }) => status === "playing");
    return `Closed. The result is final once ${someNames(playing)} can play no more.`;
  }
  const waiting = race.can_start
    ? "Your clock runs from the moment you start."
    : open.length
      ? `Still to finish: ${someNames(open)}.`
      : race.players.length
        ? "Everyone here has played."
        : "";
  const closer = hosting ? "you close" : `${hostName(race)} closes`;
  const ends = localTime(race.ends_at ?? "");
  return `${waiting} It ends when all ${race.max_players} seats have played, when ${closer} it, or on ${ends}.`;
}

/** What the lobby waits for, and for how long. */
function waitingNote({ race, hosting }: Evening, carriesOver: boolean): ComponentChildren {
  const host = hostName(race);
  if (race.start === "anytime") return anytimeNote(race, hosting);
  if (race.countdown_at) return startsItself(race);
  if (carriesOver) return "The last round’s racers who are still here get a seat when you start.";
  if (hosting && !race.players.length) return "Waiting for racers. Send them the link.";
  if (hosting && !race.can_start) {
    const until = new Date(Date.parse(race.created_at) + SEATS_KEPT_MS).toISOString();
    return (
      <>
        Holding the start for the other racers: <TimeUntil moment={until} />
      </>
    );
  }
  if (race.me && race.players.length < 2 && race.can_start)
    return "Waiting for a rival. Send them the link.";
  if (hosting) return "Start when everyone is here.";
  if (race.can_start) return `You can start without ${host}.`;
  if (race.me && race.takeover_at) {
    return (
      <>
        Waiting for {host}. You can start without them in <TimeUntil moment={race.takeover_at} />.
      </>
    );
  }
  return race.me && race.format === "party"
    ? `Waiting for ${host} to start. If most guests are ready, any of you can start after two minutes.`
    : `Waiting for ${host} to start.`;
}

function Takeover({ evening: { race, accept }, moment }: { evening: Evening; moment: string }) {
  const due = Date.parse(moment) <= Date.parse(race.server_time);
  useAlarm("Your guests are ready");
  return (
    <div class="warning">
      <p>
        Your guests are ready, and can start without you{" "}
        {due ? (
          "now"
        ) : (
          <>
            in <TimeUntil moment={moment} />
          </>
        )}
        .
      </p>
      <ActionButton look="small" does={() => races.change(race.code, {}).then(accept)}>
        Not yet
      </ActionButton>
    </div>
  );
}

/** The wait in words, and the one button that moves a lobby on. */
export function StartControls({ evening }: { evening: Evening }) {
  const { race, series, hosting, accept } = evening;
  const { me, code } = race;
  const action = useAction();
  const send = (request: () => Promise<Race>) => () => action.run(() => request().then(accept));
  const together = race.start === "together";
  const before = series?.race_codes[race.series.round - 2];
  const carriesOver = together && hosting && race.format === "event" && before;
  const alone = together && race.players.length < 2 && me && !carriesOver;
  const mayStart = race.can_start || carriesOver;

  return (
    <>
      <p class="soft" role="status">
        {waitingNote(evening, Boolean(carriesOver))}
      </p>
      {hosting && race.takeover_at && <Takeover evening={evening} moment={race.takeover_at} />}
      <Failure error={action.error} />
      {together && me && !hosting && (
        <button
          type="button"
          class={me.ready || mayStart ? "button" : "button primary"}
          aria-pressed={me.ready}
          onClick={send(() => races.ready(code, !me.ready))}
        >
          {me.ready && <Icon name="check" />}
          I’m ready
        </button>
      )}
      {(mayStart || (together && hosting)) && (
        <button
          type="button"
          class={alone ? "button" : "button primary"}
          disabled={!mayStart}
          onClick={send(() => (carriesOver ? races.act(before, "next") : races.act(code, "start")))}
        >
          <Icon name="flag" />
          {!together ? "Start my game" : alone ? "Start alone" : "Start the race"}
        </button>
      )}
    </>
  );
}
