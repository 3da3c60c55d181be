import { useState } from "preact/hooks";
import { races } from "../../api/routes";
import type { Race } from "../../api/types";
import { useAddress } from "../../browser/address";
import { preferences } from "../../browser/preferences";
import { Choice } from "../../ui/Choice";
import { Failure } from "../../ui/Failure";
import { submitting } from "../../ui/fields";
import { Icon } from "../../ui/Icon";
import { Sheet } from "../../ui/Sheet";
import { useAction } from "../../ui/useAction";
import { asNewRace, USUAL, useSettings } from "../host/settings";
import { useRacerName } from "../useRacerName";

const STARTS = [
  { value: "together", name: "Together", note: "one countdown" },
  { value: "anytime", name: "Anytime", note: "within a week" },
] as const;

const EVENT = { ...USUAL, rounds: 5, time_limit_s: 300, max_players: 100, seated: false };

function EventSheet({ onClose }: { onClose(): void }) {
  const { route } = useAddress();
  const action = useAction();
  const { settings, fields } = useSettings({ ...EVENT, passes: preferences.value.passes });
  async function create() {
    const { code } = await races.create({ ...asNewRace(settings), format: "event" });
    route(`/race/${code}`);
  }
  return (
    <Sheet title="Host an event" onClose={onClose}>
      <form class="stack" onSubmit={submitting(() => action.run(create))}>
        <p class="soft">For a class, an office or a stream. You alone start each round.</p>
        {fields.title}
        {fields.passes}
        {fields.sizes}
        {fields.schedule}
        {fields.seated}
        {fields.counting}
        {fields.admission}
        <Failure error={action.error} />
        <button type="submit" class="button primary" aria-disabled={action.busy}>
          Create the event
        </button>
      </form>
    </Sheet>
  );
}

export function NewRace() {
  const { route } = useAddress();
  const name = useRacerName();
  const action = useAction();
  const [start, setStart] = useState<Race["start"]>("together");
  const [organising, setOrganising] = useState(false);
  const { settings, fields } = useSettings({ ...USUAL, passes: preferences.value.passes });

  async function create() {
    await name.save();
    const { code } = await races.create({ ...asNewRace(settings), start, format: "party" });
    route(`/race/${code}`);
  }

  return (
    <div class="panel">
      <form class="stack" onSubmit={submitting(() => action.run(create))}>
        <h2>Start a race</h2>
        {name.field}
        <Choice legend="When to play" options={STARTS} value={start} onChange={setStart} />
        {fields.passes}
        <details>
          <summary>Rounds, time limit, seats and seed</summary>
          <div class="stack">
            {fields.sizes}
            {fields.seed}
          </div>
        </details>
        <Failure error={action.error} />
        <button type="submit" class="button primary" aria-disabled={action.busy}>
          <Icon name="flag" />
          Race friends
        </button>
      </form>
      <button type="button" class="button" onClick={() => setOrganising(true)}>
        <Icon name="screen" />
        Host an event
      </button>
      {organising && <EventSheet onClose={() => setOrganising(false)} />}
    </div>
  );
}
