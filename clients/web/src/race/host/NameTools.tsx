import { type ComponentChildren, createContext } from "preact";
import { useContext, useState } from "preact/hooks";
import type { RaceChange } from "pyramid-solitaire-client";
import { me, races } from "../../api/client";
import { at } from "../../browser/address";
import { ReportButton } from "../../profiles/Report";
import { Failure } from "../../ui/Failure";
import { quoted } from "../../ui/format";
import { Icon } from "../../ui/Icon";
import { labelledName, type Named, profilePath, recordingLabel } from "../../ui/PlayerName";
import { Sheet } from "../../ui/Sheet";
import { showToast } from "../../ui/toast";
import { useAction } from "../../ui/useAction";
import { takesPlayers } from "../racers";
import type { Evening } from "../useEvening";

const Tools = createContext<{ has(player: Named): boolean; open(player: Named): void } | null>(
  null,
);

/** A name that opens what the viewer can do about that player, where there is anything. */
export function Tappable({ player, children }: { player: Named; children: ComponentChildren }) {
  const tools = useContext(Tools);
  if (!tools?.has(player)) return children;
  return (
    <button
      type="button"
      class="tappable"
      aria-haspopup="dialog"
      onClick={() => tools.open(player)}
    >
      {children}
      <Icon name="down" />
    </button>
  );
}

interface Props {
  evening: Evening;
  player: Named;
  onClose(): void;
}

function PlayerSheet({ evening: { race, hosting, accept }, player, onClose }: Props) {
  const action = useAction();
  const [removed, setRemoved] = useState(false);
  const name = quoted(player.name);
  const seated = race.players.some(({ id }) => id === player.id);
  const button = (words: string, task: () => Promise<unknown>, look = "") => (
    <button type="button" class={`button ${look}`} onClick={() => action.run(task)}>
      {words}
    </button>
  );
  const andClose = (task: () => Promise<unknown>, news: string) => async () => {
    await task();
    onClose();
    showToast(news);
  };
  const change = (change: RaceChange) => () => races.change(race.code, change).then(accept);

  if (recordingLabel(player)) {
    const remove = andClose(() => races.remove(race.code, player.id), `${name} is out.`);
    return (
      <Sheet
        title={recordingLabel(player) ? labelledName(player) : quoted(player.name)}
        onClose={onClose}
      >
        <Failure error={action.error} />
        {button("Remove", remove, "danger")}
      </Sheet>
    );
  }
  if (removed) {
    return (
      <Sheet key="removed" title={`${name} is removed`} onClose={onClose}>
        <p>
          {race.locked
            ? "The race is locked, so they can’t come back as someone new."
            : "They could come back as a new guest. A locked race takes nobody new."}
        </p>
        <Failure error={action.error} />
        {!race.locked &&
          button("Lock the race", andClose(change({ locked: true }), "Locked."), "primary")}
        {button(
          "Let them back in",
          andClose(() => races.liftBar(race.code, player.id), `${name} can join again.`),
        )}
      </Sheet>
    );
  }
  return (
    <Sheet title={name} onClose={onClose}>
      <Failure error={action.error} />
      {hosting && (
        <>
          {seated &&
            button("Make host", andClose(change({ host_id: player.id }), `${name} is the host.`))}
          {button(
            "Remove",
            () => races.remove(race.code, player.id).then(() => setRemoved(true)),
            "danger",
          )}
          <p class="soft">
            {takesPlayers(race)
              ? "A removed player loses their seat, and can’t join later rounds."
              : "A removed player keeps this round’s result, and can’t join later rounds."}
          </p>
        </>
      )}
      <div class="actions">
        <a class="button" href={at(profilePath(player.id))}>
          Profile
        </a>
        <ReportButton player={player} />
      </div>
      {button(
        "Block",
        andClose(() => me.block(player.id), `${name} is blocked. Settings can undo that.`),
      )}
      <p class="soft">A blocked player is no friend, and can’t invite you. They aren’t told.</p>
    </Sheet>
  );
}

/** Makes the names within it tappable. The sheet lives here, since a name may go while it is open. */
export function NameTools({
  evening,
  children,
}: {
  evening: Evening;
  children: ComponentChildren;
}) {
  const [player, open] = useState<Named | null>(null);
  const { viewerId, race, hosting } = evening;
  const has = (one: Named) =>
    recordingLabel(one) ? hosting && race.status === "lobby" : one.id !== viewerId;
  const dealt = race.me?.status === "playing" || (race.me && race.status === "countdown");
  return (
    <Tools.Provider value={viewerId && !dealt ? { has, open } : null}>
      {children}
      {player && !dealt && (
        <PlayerSheet evening={evening} player={player} onClose={() => open(null)} />
      )}
    </Tools.Provider>
  );
}
