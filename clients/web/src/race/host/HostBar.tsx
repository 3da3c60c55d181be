import { useState } from "preact/hooks";
import { races, series as seriesRoutes } from "../../api/client";
import { withSubPath } from "../../browser/address";
import { ActionButton } from "../../ui/ActionButton";
import { Confirm } from "../../ui/Confirm";
import { ErrorMessage } from "../../ui/ErrorMessage";
import { preventingDefault } from "../../ui/fields";
import { Icon } from "../../ui/Icon";
import { Sheet } from "../../ui/Sheet";
import { useAction } from "../../ui/useAction";
import { acceptsPlayers, hasFreeSeat, isLivePlayer } from "../racers";
import { LevelChoice } from "../rivals/LevelChoice";
import { levelProgress } from "../rivals/level";
import type { Room } from "../useRoom";
import { settingsOf, toRaceChange, useSettings } from "./settings";

const MAX_RIVALS = 7;

function SettingsSheet({ room, onClose }: { room: Room; onClose(): void }) {
  const { race, accept } = room;
  const { changed, fields } = useSettings(settingsOf(race));
  const action = useAction();
  const together = race.start === "together";
  const unplayed = race.players.filter(isLivePlayer).every(({ rank }) => rank === null);
  const save = async () => {
    accept(await races.change(race.code, toRaceChange(changed)));
    onClose();
  };
  return (
    <Sheet title="Race settings" onClose={onClose}>
      <form class="stack" onSubmit={preventingDefault(() => action.run(save))}>
        {fields.title}
        {unplayed ? (
          <>
            {fields.passes}
            {fields.difficulty}
            {fields.sizes}
            {fields.seed}
            {together && fields.schedule}
            {race.format === "event" && fields.seated}
            {together && fields.rating}
            {fields.bots}
            {!race.club_id && fields.listed}
          </>
        ) : (
          <p class="muted">The other settings can’t change once someone has played.</p>
        )}
        <ErrorMessage error={action.error} />
        <button type="submit" class="button primary" aria-disabled={action.busy}>
          Save
        </button>
      </form>
    </Sheet>
  );
}

function RivalSheet({ room: { race, accept }, onClose }: { room: Room; onClose(): void }) {
  const [level, setLevel] = useState(levelProgress.value.level);
  const add = () => races.change(race.code, { rivals: [...race.rivals, level] });
  return (
    <Sheet title="Add the computer" onClose={onClose}>
      <LevelChoice level={level} onChange={setLevel} />
      <p class="muted">It scores in the series, and changes nobody’s rating.</p>
      <ActionButton variant="primary" onClick={() => add().then(accept).then(onClose)}>
        Add to the race
      </ActionButton>
    </Sheet>
  );
}

/** The host's action that closes the race or series, or null if there is none. */
function closeActionFor({ race, series, next }: Room) {
  const close = () => races.act(race.code, "close");
  if (acceptsPlayers(race) && race.start === "anytime") {
    const text = "Nobody else can join or start. Games under way are played out.";
    return { name: "Close the race", text, send: close };
  }
  if (acceptsPlayers(race) && race.series.round === 1)
    return { name: "Cancel the race", text: "Nobody will be able to play it.", send: close };
  const played = race.series.round - (race.status === "lobby" ? 1 : 0);
  const betweenRounds = race.status === "lobby" || (race.status === "finished" && !next);
  const isSeries = race.status === "lobby" || played > 1 || race.format === "event";
  if (!(betweenRounds && isSeries) || series?.finished !== false) return null;
  return {
    name: "Finish the series",
    text: "The score so far becomes final.",
    send: () => seriesRoutes.close(race.code).then(() => races.get(race.code)),
  };
}

/** The host's secondary buttons. Actions on a single player are in `PlayerMenu`. */
export function HostBar({ room, onScreen }: { room: Room; onScreen?: boolean }) {
  const { race, isHost, accept } = room;
  const [open, setOpen] = useState<"settings" | "rival" | "ending" | null>(null);
  if (!isHost) return null;
  const closeAction = closeActionFor(room);
  const close = () => setOpen(null);
  const canAddRival =
    race.status === "lobby" && hasFreeSeat(race) && race.rivals.length < MAX_RIVALS;
  const lock = () => races.change(race.code, { locked: !race.locked }).then(accept);
  return (
    // biome-ignore lint/a11y/useSemanticElements: a fieldset is for a form's fields.
    <div class="actions" role="group" aria-label="Host’s tools">
      {acceptsPlayers(race) && (
        <button type="button" class="button small" onClick={() => setOpen("settings")}>
          <Icon name="options" />
          Race settings
        </button>
      )}
      {canAddRival && (
        <button type="button" class="button small" onClick={() => setOpen("rival")}>
          Add the computer
        </button>
      )}
      {open === "rival" && canAddRival && <RivalSheet room={room} onClose={close} />}
      {!room.next && (
        <ActionButton variant="small" onClick={lock}>
          <Icon name="lock" />
          {race.locked ? "Unlock" : "Lock"}
        </ActionButton>
      )}
      {!onScreen && (
        <a class="button small" href={withSubPath(`/race/${race.series.code}/screen`)}>
          <Icon name="screen" />
          Big screen
        </a>
      )}
      {closeAction && (
        <button type="button" class="button small" onClick={() => setOpen("ending")}>
          {closeAction.name}
        </button>
      )}
      {open === "settings" && acceptsPlayers(race) && <SettingsSheet room={room} onClose={close} />}
      {open === "ending" && closeAction && (
        <Confirm
          title={`${closeAction.name}?`}
          yes={closeAction.name}
          no="Keep it open"
          onYes={() => closeAction.send().then(accept)}
          onClose={close}
        >
          {closeAction.text}
        </Confirm>
      )}
    </div>
  );
}
