import { useState } from "preact/hooks";
import { races } from "../api/routes";
import type { Race } from "../api/types";
import { Confirm } from "../ui/Confirm";
import { Failure } from "../ui/Failure";
import { Icon } from "../ui/Icon";
import { useAction } from "../ui/useAction";

export interface RaceProps {
  race: Race;
  accept(race: Race): void;
}

function waitingNote(race: Race): string | null {
  if (race.start === "anytime") {
    return race.can_start ? "Your clock runs from the moment you start." : null;
  }
  if (race.players.length < 2) return "Waiting for a rival. Send them the link.";
  if (race.can_start) return "Start when everyone is here.";
  return race.host_id === race.me?.id
    ? "Holding the start for the other racers…"
    : "Waiting for the host to start…";
}

/** What a seated viewer can do about a race that they are not playing in right now. */
export function SeatControls({ race, accept }: RaceProps) {
  const action = useAction();
  const [closing, setClosing] = useState(false);
  const { me, code } = race;
  if (!me) return null;

  const together = race.start === "together";
  const host = race.host_id === me.id;
  const note = waitingNote(race);
  const send = (request: () => Promise<Race>) => () => action.run(() => request().then(accept));
  const alone = together && race.can_start && race.players.length < 2;
  const closeName = together ? "Cancel the race" : "Close the race";

  return (
    <>
      <p class="soft" role="status">
        {note}
      </p>
      <Failure error={action.error} />
      {(race.can_start || (together && host)) && (
        <button
          type="button"
          class={alone ? "button" : "button primary"}
          disabled={!race.can_start}
          onClick={send(() => races.act(code, "start"))}
        >
          <Icon name="flag" />
          {alone ? "Start alone" : together ? "Start the race" : "Start my game"}
        </button>
      )}
      {together && !host && (
        <button
          type="button"
          class={me.ready ? "button" : "button primary"}
          aria-pressed={me.ready}
          onClick={send(() => races.ready(code, !me.ready))}
        >
          {me.ready && <Icon name="check" />}
          I’m ready
        </button>
      )}
      <div class="actions">
        {!me.game_id && (
          <button type="button" class="button small" onClick={send(() => races.act(code, "leave"))}>
            Leave
          </button>
        )}
        {host && !race.closed_at && (
          <button type="button" class="button small" onClick={() => setClosing(true)}>
            {closeName}
          </button>
        )}
      </div>
      {closing && (
        <Confirm
          title={`${closeName}?`}
          yes={closeName}
          no="Keep it open"
          onYes={() => races.act(code, "close").then(accept)}
          onClose={() => setClosing(false)}
        >
          {together
            ? "Nobody will be able to play it."
            : "Nobody else can join or start. Games under way are played out."}
        </Confirm>
      )}
    </>
  );
}
