import type { ComponentChildren } from "preact";
import { useId, useState } from "preact/hooks";
import type { Race } from "pyramid-solitaire-client";
import { races } from "../../api/client";
import { useAddress } from "../../browser/address";
import { preferences } from "../../browser/preferences";
import { Choice } from "../../ui/Choice";
import { ErrorMessage } from "../../ui/ErrorMessage";
import { preventingDefault } from "../../ui/fields";
import { Icon } from "../../ui/Icon";
import { Sheet } from "../../ui/Sheet";
import { useAction } from "../../ui/useAction";
import { useLatest } from "../../ui/useLatest";
import { DEFAULT_SETTINGS, START_OPTIONS, toNewRace, useSettings } from "../host/settings";
import { characterAt } from "../rivals/characters";
import { LevelChoice } from "../rivals/LevelChoice";
import { chooseLevel, levelProgress } from "../rivals/level";
import { RivalFace } from "../rivals/RivalFace";
import { createAndStartRace, joinQuickRace } from "../rivals/start";
import { useNameField } from "../useNameField";

const ACTIVITY_REFRESH_MS = 3000;
const EVENT_DEFAULTS = {
  ...DEFAULT_SETTINGS,
  rounds: 5,
  time_limit_s: 300,
  last_call_s: 0,
  max_players: 100,
  seated: false,
};

function EventSheet({ saveName, onClose }: { saveName(): Promise<void>; onClose(): void }) {
  const { route } = useAddress();
  const action = useAction();
  const { settings, fields } = useSettings({ ...EVENT_DEFAULTS, passes: preferences.value.passes });
  async function create() {
    await saveName();
    const { code } = await races.create({ ...toNewRace(settings), format: "event" });
    route(`/race/${code}`);
  }
  return (
    <Sheet title="Host an event" onClose={onClose}>
      <form class="stack" onSubmit={preventingDefault(() => action.run(create))}>
        <p class="muted">For a class, an office or a stream. You alone start each round.</p>
        {fields.title}
        {fields.passes}
        {fields.difficulty}
        {fields.sizes}
        {fields.lastCall}
        {fields.schedule}
        {fields.seated}
        {fields.rating}
        {fields.bots}
        {fields.listed}
        <ErrorMessage error={action.error} />
        <button type="submit" class="button primary" aria-disabled={action.busy}>
          Create the event
        </button>
      </form>
    </Sheet>
  );
}

interface StartButtonProps {
  name: string;
  picture: ComponentChildren;
  variant?: string;
  busy: boolean;
  /** If omitted, the button submits the form. */
  onClick?(): void;
  children: ComponentChildren;
}

function StartButton({ name, picture, variant = "", busy, onClick, children }: StartButtonProps) {
  const noteId = useId();
  return (
    <button
      type={onClick ? "button" : "submit"}
      class={`button ${variant}`}
      aria-describedby={noteId}
      aria-disabled={busy}
      onClick={onClick}
    >
      {picture}
      {name}
      <small id={noteId} aria-hidden="true">
        {children}
      </small>
    </button>
  );
}

export function NewRace() {
  const { route } = useAddress();
  const name = useNameField();
  const action = useAction();
  const [start, setStart] = useState<Race["start"]>("together");
  const [eventSheetOpen, setEventSheetOpen] = useState(false);
  const { settings, fields } = useSettings({
    ...DEFAULT_SETTINGS,
    passes: preferences.value.passes,
  });

  const { level } = levelProgress.value;
  const activity = useLatest(races.activity, [], ACTIVITY_REFRESH_MS);
  const waiting = activity?.waiting_counts[settings.passes];

  const starter = (open: () => Promise<string>) => () =>
    action.run(async () => {
      await name.save();
      route(await open());
    });
  const withFriends = starter(async () => {
    const { code } = await races.create({ ...toNewRace(settings, start), format: "party" });
    return `/race/${code}`;
  });
  const withAnyone = starter(() => joinQuickRace({ passes: settings.passes }));
  const withComputer = starter(() =>
    createAndStartRace({ ...toNewRace(settings), rivals: [level] }),
  );

  return (
    <div class="panel">
      <form class="stack" onSubmit={preventingDefault(withFriends)}>
        <h2 class="visually-hidden">Start a race</h2>
        <div class="start-buttons">
          <StartButton
            name="Quick race"
            variant="primary"
            busy={action.busy}
            onClick={withAnyone}
            picture={<Icon name="bolt" />}
          >
            {waiting
              ? `${waiting} waiting for a rival now`
              : "Against anyone waiting, or the computer"}
          </StartButton>
          <StartButton name="Race friends" busy={action.busy} picture={<Icon name="flag" />}>
            Send a link. Nobody needs an account.
          </StartButton>
          <StartButton
            name="Race the computer"
            busy={action.busy}
            onClick={withComputer}
            picture={<RivalFace level={level} />}
          >
            Against the {characterAt(level).kind}, at once
          </StartButton>
        </div>
        <ErrorMessage error={action.error} />
        {activity && activity.online_count > 1 && (
          <p class="muted">
            {activity.online_count.toLocaleString("en")} people are here
            {activity.racing_count > 0 &&
              `, ${activity.racing_count.toLocaleString("en")} of them racing`}
            .
          </p>
        )}
        {name.field}
        {fields.passes}
        <LevelChoice level={level} onChange={chooseLevel} />
        <Choice
          legend="When friends play"
          options={START_OPTIONS}
          value={start}
          onChange={setStart}
        />
        <details>
          <summary>Difficulty, rounds, seed and more</summary>
          <div class="stack">
            {fields.difficulty}
            {fields.sizes}
            {start === "together" && fields.lastCall}
            {fields.seed}
            <p class="muted">These settings don’t apply to a quick race.</p>
          </div>
        </details>
      </form>
      <button type="button" class="button" onClick={() => setEventSheetOpen(true)}>
        <Icon name="screen" />
        Host an event
      </button>
      {eventSheetOpen && (
        <EventSheet saveName={name.save} onClose={() => setEventSheetOpen(false)} />
      )}
    </div>
  );
}
