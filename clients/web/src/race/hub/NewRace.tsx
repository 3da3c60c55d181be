import type { ComponentChildren } from "preact";
import { useId, useState } from "preact/hooks";
import type { Passes, Race } from "pyramid-solitaire-client";
import { races } from "../../api/client";
import { useAddress, withSubPath } from "../../browser/address";
import { usePassMode } from "../../browser/usePassMode";
import { describeNewClubRace } from "../../clubs/scoring";
import { useOwnClubs } from "../../clubs/useOwnClubs";
import { Choice } from "../../ui/Choice";
import { ErrorMessage } from "../../ui/ErrorMessage";
import { preventingDefault, SelectField } from "../../ui/fields";
import { Icon } from "../../ui/Icon";
import { Sheet } from "../../ui/Sheet";
import { useAction } from "../../ui/useAction";
import { useCreate } from "../../ui/useCreate";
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

interface EventProps {
  passes: Passes;
  saveName(): Promise<void>;
  onClose(): void;
}

function EventSheet({ passes, saveName, onClose }: EventProps) {
  const { route } = useAddress();
  const action = useAction();
  const createRace = useCreate(races.create);
  const ownClubs = useOwnClubs().value ?? [];
  const [clubId, setClubId] = useState("");
  const club = ownClubs.find(({ id }) => id === clubId);
  const { settings, fields } = useSettings({ ...EVENT_DEFAULTS, passes, rated: !club });
  async function create() {
    await saveName();
    const { code } = await createRace({
      ...toNewRace(settings),
      format: "event",
      ...(club && { club_id: club.id, listed: false }),
    });
    route(`/race/${code}`);
  }
  return (
    <Sheet title="Host an event" onClose={onClose}>
      <form class="stack" onSubmit={preventingDefault(() => action.run(create))}>
        <p class="muted">For a class, an office or a stream. You alone start each round.</p>
        {ownClubs.length > 0 && (
          <SelectField
            label="Club"
            options={{
              "": "None: anyone with the link",
              ...Object.fromEntries(ownClubs.map(({ id, name }) => [id, name])),
            }}
            value={clubId}
            onChange={setClubId}
          />
        )}
        <p class="muted">
          {club ? (
            `Only members can race. ${describeNewClubRace(club, settings.open_tables)}`
          ) : (
            <>
              Racers’ names can reach the public leaderboards. To keep them off, host it in{" "}
              <a href={withSubPath("/clubs")}>a club</a>.
            </>
          )}
        </p>
        {fields.title}
        {fields.passes}
        {fields.difficulty}
        {fields.sizes}
        {fields.lastCall}
        {fields.schedule}
        {fields.seated}
        {fields.rating}
        {fields.bots}
        {!club && fields.listed}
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
  const createRace = useCreate(races.create);
  const [start, setStart] = useState<Race["start"]>("together");
  const [eventSheetOpen, setEventSheetOpen] = useState(false);
  const { settings, fields } = useSettings({
    ...DEFAULT_SETTINGS,
    passes: usePassMode(),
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
    const { code } = await createRace({ ...toNewRace(settings, start), format: "party" });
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
        <EventSheet
          passes={settings.passes}
          saveName={name.save}
          onClose={() => setEventSheetOpen(false)}
        />
      )}
    </div>
  );
}
