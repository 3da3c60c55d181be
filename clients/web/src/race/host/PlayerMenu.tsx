import { type ComponentChildren, createContext } from "preact";
import { useContext, useState } from "preact/hooks";
import type { RaceChange } from "pyramid-solitaire-client";
import { me, races } from "../../api/client";
import { withSubPath } from "../../browser/address";
import { ReportButton } from "../../profiles/Report";
import { ErrorMessage } from "../../ui/ErrorMessage";
import { isolateName } from "../../ui/format";
import { Icon } from "../../ui/Icon";
import { labelledName, type NamedPlayer, profilePath, recordingLabel } from "../../ui/PlayerName";
import { Sheet } from "../../ui/Sheet";
import { showToast } from "../../ui/toast";
import { useAction } from "../../ui/useAction";
import type { Room } from "../useRoom";
import { letBackInMessage } from "./RemovedSheet";

const MenuContext = createContext<{
  hasActions(player: NamedPlayer): boolean;
  open(player: NamedPlayer): void;
} | null>(null);

/** Makes a name open that player's menu, if the viewer has any action for that player. */
export function PlayerMenuButton({
  player,
  children,
}: {
  player: NamedPlayer;
  children: ComponentChildren;
}) {
  const menu = useContext(MenuContext);
  if (!menu?.hasActions(player)) return children;
  return (
    <button
      type="button"
      class="player-menu-button"
      aria-haspopup="dialog"
      onClick={() => menu.open(player)}
    >
      {children}
      <Icon name="down" />
    </button>
  );
}

interface Props {
  room: Room;
  player: NamedPlayer;
  onClose(): void;
}

function PlayerSheet({ room: { race, isHost, accept }, player, onClose }: Props) {
  const action = useAction();
  const [removed, setRemoved] = useState(false);
  const name = isolateName(player.name);
  const seated = race.players.find(({ id }) => id === player.id);
  const hasGame = seated && (seated.rank || race.status === "countdown");
  const button = (label: string, task: () => Promise<unknown>, variant = "") => (
    <button type="button" class={`button ${variant}`} onClick={() => action.run(task)}>
      {label}
    </button>
  );
  const withToast = (task: () => Promise<unknown>, message: string) => async () => {
    await task();
    onClose();
    showToast(message);
  };
  const change = (change: RaceChange) => () => races.change(race.code, change).then(accept);

  if (recordingLabel(player)) {
    const remove = withToast(() => races.remove(race.code, player.id), `${name} is out.`);
    return (
      <Sheet title={labelledName(player)} onClose={onClose}>
        <ErrorMessage error={action.error} />
        {button("Remove", remove, "danger")}
      </Sheet>
    );
  }
  if (removed) {
    return (
      // No name from here on, since this may be the big screen.
      <Sheet key="removed" title="The player is removed" onClose={onClose}>
        <p>
          {race.locked
            ? "The race is locked, so they can’t come back as someone new."
            : "They could come back as a new guest. Locking the race keeps new players out."}
        </p>
        <ErrorMessage error={action.error} />
        {!race.locked &&
          button("Lock the race", withToast(change({ locked: true }), "Locked."), "primary")}
        {button(
          "Let them back in",
          withToast(() => races.liftBar(race.code, player.id), letBackInMessage(race, player.name)),
        )}
      </Sheet>
    );
  }
  return (
    <Sheet title={name} onClose={onClose}>
      <ErrorMessage error={action.error} />
      {isHost && (
        <>
          {seated &&
            button("Make host", withToast(change({ host_id: player.id }), `${name} is the host.`))}
          {button(
            "Remove",
            () => races.remove(race.code, player.id).then(() => setRemoved(true)),
            "danger",
          )}
          <p class="muted">
            {hasGame
              ? "Their game still counts, but their name is hidden."
              : "They lose any seat, and their name is hidden."}{" "}
            They leave the series’ score, and can’t join later rounds. You can undo this.
          </p>
        </>
      )}
      <div class="actions">
        <a class="button" href={withSubPath(profilePath(player.id))}>
          Profile
        </a>
        <ReportButton player={player} />
      </div>
      {button(
        "Block",
        withToast(
          () => me.block(player.id),
          `${name} is blocked. You can unblock them in Settings.`,
        ),
      )}
      <p class="muted">
        A blocked player is removed from your friends, and can’t invite you. They aren’t told.
      </p>
    </Sheet>
  );
}

/** Enables `PlayerMenuButton`. It owns the sheet, since a name may unmount while that is open. */
export function PlayerMenuProvider({
  room,
  children,
}: {
  room: Room;
  children: ComponentChildren;
}) {
  const [player, open] = useState<NamedPlayer | null>(null);
  const { viewerId, race, isHost } = room;
  const hasActions = (other: NamedPlayer) =>
    recordingLabel(other)
      ? isHost && race.status === "lobby"
      : other.id !== viewerId && !other.removed;
  const racing = race.me?.status === "playing" || (race.me && race.status === "countdown");
  return (
    <MenuContext.Provider value={viewerId && !racing ? { hasActions, open } : null}>
      {children}
      {player && !racing && <PlayerSheet room={room} player={player} onClose={() => open(null)} />}
    </MenuContext.Provider>
  );
}
