import type { ComponentChildren } from "preact";
import { useId, useState } from "preact/hooks";
import type { Race } from "pyramid-solitaire-client";
import { races } from "../../api/client";
import { useAddress } from "../../browser/address";
import { preferences } from "../../browser/preferences";
import { Choice } from "../../ui/Choice";
import { Failure } from "../../ui/Failure";
import { submitting } from "../../ui/fields";
import { Icon } from "../../ui/Icon";
import { Sheet } from "../../ui/Sheet";
import { useAction } from "../../ui/useAction";
import { useFresh } from "../../ui/useFresh";
import { asNewRace, STARTS, USUAL, useSettings } from "../host/settings";
import { characterAt } from "../rivals/cast";
import { Face } from "../rivals/Face";
import { LevelChoice } from "../rivals/LevelChoice";
import { chooseLevel, ladder } from "../rivals/ladder";
import { quickRace, raceAtOnce } from "../rivals/starting";
import { useRacerName } from "../useRacerName";

const ACTIVITY_MS = 3000;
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
        {fields.difficulty}
        {fields.sizes}
        {fields.schedule}
        {fields.seated}
        {fields.counting}
        {fields.bots}
        {fields.listed}
        <Failure error={action.error} />
        <button type="submit" class="button primary" aria-disabled={action.busy}>
          Create the event
        </button>
      </form>
    </Sheet>
  );
}

interface WayProps {
  name: string;
  picture: ComponentChildren;
  look?: string;
  busy: boolean;
  /** Without it, this is the form's own button. */
  onClick?(): void;
  children: ComponentChildren;
}

function Way({ name, picture, look = "", busy, onClick, children }: WayProps) {
  const note = useId();
  return (
    <button
      type={onClick ? "button" : "submit"}
      class={`button ${look}`}
      aria-describedby={note}
      aria-disabled={busy}
      onClick={onClick}
    >
      {picture}
      {name}
      <small id={note} aria-hidden="true">
        {children}
      </small>
    </button>
  );
}

export function NewRace() {
  const { route } = useAddress();
  const name = useRacerName();
  const action = useAction();
  const [start, setStart] = useState<Race["start"]>("together");
  const [organising, setOrganising] = useState(false);
  const { settings, fields } = useSettings({ ...USUAL, passes: preferences.value.passes });

  const { level } = ladder.value;
  const here = useFresh(races.activity, [], ACTIVITY_MS);
  const waiting = here?.waiting_counts[settings.passes];

  const go = (open: () => Promise<string>) => () =>
    action.run(async () => {
      await name.save();
      route(await open());
    });
  const withFriends = go(async () => {
    const { code } = await races.create({ ...asNewRace(settings), start, format: "party" });
    return `/race/${code}`;
  });
  const withAnyone = go(() => quickRace({ passes: settings.passes }));
  const withTheHouse = go(() => raceAtOnce({ ...asNewRace(settings), rivals: [level] }));

  return (
    <div class="panel">
      <form class="stack" onSubmit={submitting(withFriends)}>
        <h2 class="unseen">Start a race</h2>
        <div class="ways">
          <Way
            name="Quick race"
            look="primary"
            busy={action.busy}
            onClick={withAnyone}
            picture={<Icon name="bolt" />}
          >
            {waiting ? `${waiting} waiting for a rival now` : "Whoever comes, or else the computer"}
          </Way>
          <Way name="Race friends" busy={action.busy} picture={<Icon name="flag" />}>
            Send a link. Nobody needs an account.
          </Way>
          <Way
            name="Race the computer"
            busy={action.busy}
            onClick={withTheHouse}
            picture={<Face level={level} />}
          >
            Against the {characterAt(level).kind}, at once
          </Way>
        </div>
        <Failure error={action.error} />
        {here && here.online_count > 1 && (
          <p class="soft">
            {here.online_count.toLocaleString("en")} people are here
            {here.racing_count > 0 && `, ${here.racing_count.toLocaleString("en")} of them racing`}.
          </p>
        )}
        {name.field}
        {fields.passes}
        <LevelChoice level={level} onChange={chooseLevel} />
        <Choice legend="When friends play" options={STARTS} value={start} onChange={setStart} />
        <details>
          <summary>Difficulty, rounds, seed and more</summary>
          <div class="stack">
            {fields.difficulty}
            {fields.sizes}
            {fields.seed}
            <p class="soft">A quick race takes none of these.</p>
          </div>
        </details>
      </form>
      <button type="button" class="button" onClick={() => setOrganising(true)}>
        <Icon name="screen" />
        Host an event
      </button>
      {organising && <EventSheet onClose={() => setOrganising(false)} />}
    </div>
  );
}
