import { useState } from "preact/hooks";
import { races } from "../../api/client";
import { withSubPath } from "../../browser/address";
import { ActionButton } from "../../ui/ActionButton";
import { ErrorMessage } from "../../ui/ErrorMessage";
import { preventingDefault } from "../../ui/fields";
import { Icon } from "../../ui/Icon";
import { Sheet } from "../../ui/Sheet";
import { useAction } from "../../ui/useAction";
import { acceptsPlayers, hasFreeSeat, isLivePlayer } from "../racers";
import { LevelChoice } from "../rivals/LevelChoice";
import { levelProgress } from "../rivals/level";
import type { Room } from "../useRoom";
import { useRoomLink } from "../useRoomLink";
import { ConfirmClose, closeActionFor } from "./closing";
import { RemovedSheet } from "./RemovedSheet";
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
            {together && fields.lastCall}
            {fields.seed}
            {together && fields.schedule}
            {race.format === "event" && fields.seated}
            {together && fields.rating}
            {fields.bots}
            {!race.club_id && fields.listed}
          </>
        ) : (
          <p class="muted">The other settings can’t change once a game has been dealt.</p>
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

/** The host's secondary buttons. Actions on a single player are in `PlayerMenu`. */
export function HostBar({ room, onScreen }: { room: Room; onScreen?: boolean }) {
  const { race, isHost, accept } = room;
  const [open, setOpen] = useState<"settings" | "rival" | "removed" | "ending" | null>(null);
  const { viewPath } = useRoomLink(room);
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
        <a class="button small" href={withSubPath(viewPath("/screen"))}>
          <Icon name="screen" />
          Big screen
        </a>
      )}
      {/* The list has the removed players' names, so it is never on the big screen. */}
      {!onScreen && race.removed_count > 0 && (
        <button type="button" class="button small" onClick={() => setOpen("removed")}>
          Removed ({race.removed_count})
        </button>
      )}
      {open === "removed" && <RemovedSheet race={race} onClose={close} />}
      {closeAction && (
        <button type="button" class="button small" onClick={() => setOpen("ending")}>
          {closeAction.name}
        </button>
      )}
      {open === "settings" && acceptsPlayers(race) && <SettingsSheet room={room} onClose={close} />}
      {open === "ending" && <ConfirmClose room={room} onClose={close} />}
    </div>
  );
}
