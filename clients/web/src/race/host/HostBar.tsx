import { useState } from "preact/hooks";
import { races, series as seriesRoutes } from "../../api/client";
import { at } from "../../browser/address";
import { ActionButton } from "../../ui/ActionButton";
import { Confirm } from "../../ui/Confirm";
import { Failure } from "../../ui/Failure";
import { submitting } from "../../ui/fields";
import { Icon } from "../../ui/Icon";
import { Sheet } from "../../ui/Sheet";
import { useAction } from "../../ui/useAction";
import { hasFreeSeat, isReal, takesPlayers } from "../racers";
import { LevelChoice } from "../rivals/LevelChoice";
import { ladder } from "../rivals/ladder";
import type { Evening } from "../useEvening";
import { onTheWire, settingsOf, useSettings } from "./settings";

const MOST_RIVALS = 7;

function SettingsSheet({ evening, onClose }: { evening: Evening; onClose(): void }) {
  const { race, accept } = evening;
  const { changed, fields } = useSettings(settingsOf(race));
  const action = useAction();
  const together = race.start === "together";
  const unplayed = race.players.filter(isReal).every(({ rank }) => rank === null);
  const save = async () => {
    accept(await races.change(race.code, onTheWire(changed)));
    onClose();
  };
  return (
    <Sheet title="Race settings" onClose={onClose}>
      <form class="stack" onSubmit={submitting(() => action.run(save))}>
        {fields.title}
        {unplayed ? (
          <>
            {fields.passes}
            {fields.difficulty}
            {fields.sizes}
            {fields.seed}
            {together && fields.schedule}
            {race.format === "event" && fields.seated}
            {together && fields.counting}
            {fields.bots}
            {!race.club_id && fields.listed}
          </>
        ) : (
          <p class="soft">The rest is fixed, since someone has played.</p>
        )}
        <Failure error={action.error} />
        <button type="submit" class="button primary" aria-disabled={action.busy}>
          Save
        </button>
      </form>
    </Sheet>
  );
}

function RivalSheet({ evening: { race, accept }, onClose }: { evening: Evening; onClose(): void }) {
  const [level, setLevel] = useState(ladder.value.level);
  const add = () => races.change(race.code, { rivals: [...race.rivals, level] });
  return (
    <Sheet title="Add the computer" onClose={onClose}>
      <LevelChoice level={level} onChange={setLevel} />
      <p class="soft">It scores in the series, and changes nobody’s rating.</p>
      <ActionButton look="primary" does={() => add().then(accept).then(onClose)}>
        Give it a seat
      </ActionButton>
    </Sheet>
  );
}

/** How the host can end what is on screen, if they can. */
function endingOf({ race, series, next }: Evening) {
  const close = () => races.act(race.code, "close");
  if (takesPlayers(race) && race.start === "anytime") {
    const text = "Nobody else can join or start. Games under way are played out.";
    return { name: "Close the race", text, send: close };
  }
  if (takesPlayers(race) && race.series.round === 1)
    return { name: "Cancel the race", text: "Nobody will be able to play it.", send: close };
  const played = race.series.round - (race.status === "lobby" ? 1 : 0);
  const between = race.status === "lobby" || (race.status === "finished" && !next);
  const worthAPodium = race.status === "lobby" || played > 1 || race.format === "event";
  if (!(between && worthAPodium) || series?.finished !== false) return null;
  return {
    name: "Finish the series",
    text: "The score so far becomes final.",
    send: () => seriesRoutes.close(race.code).then(() => races.get(race.code)),
  };
}

/** The host's lesser buttons. Those about one player sit on that player's name. */
export function HostBar({ evening, onScreen }: { evening: Evening; onScreen?: boolean }) {
  const { race, hosting, accept } = evening;
  const [open, setOpen] = useState<"settings" | "rival" | "ending" | null>(null);
  if (!hosting) return null;
  const ending = endingOf(evening);
  const close = () => setOpen(null);
  const roomForARival =
    race.status === "lobby" && hasFreeSeat(race) && race.rivals.length < MOST_RIVALS;
  const lock = () => races.change(race.code, { locked: !race.locked }).then(accept);
  return (
    // biome-ignore lint/a11y/useSemanticElements: a fieldset is for a form's fields.
    <div class="actions" role="group" aria-label="Host’s tools">
      {takesPlayers(race) && (
        <button type="button" class="button small" onClick={() => setOpen("settings")}>
          <Icon name="options" />
          Race settings
        </button>
      )}
      {roomForARival && (
        <button type="button" class="button small" onClick={() => setOpen("rival")}>
          Add the computer
        </button>
      )}
      {open === "rival" && roomForARival && <RivalSheet evening={evening} onClose={close} />}
      {!evening.next && (
        <ActionButton look="small" does={lock}>
          <Icon name="lock" />
          {race.locked ? "Unlock" : "Lock"}
        </ActionButton>
      )}
      {!onScreen && (
        <a class="button small" href={at(`/race/${race.series.code}/screen`)}>
          <Icon name="screen" />
          Big screen
        </a>
      )}
      {ending && (
        <button type="button" class="button small" onClick={() => setOpen("ending")}>
          {ending.name}
        </button>
      )}
      {open === "settings" && takesPlayers(race) && (
        <SettingsSheet evening={evening} onClose={close} />
      )}
      {open === "ending" && ending && (
        <Confirm
          title={`${ending.name}?`}
          yes={ending.name}
          no="Keep it open"
          onYes={() => ending.send().then(accept)}
          onClose={close}
        >
          {ending.text}
        </Confirm>
      )}
    </div>
  );
}
