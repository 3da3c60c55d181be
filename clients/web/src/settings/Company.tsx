import { useState } from "preact/hooks";
import type { Player, PlayerPage } from "pyramid-solitaire-client";
import { me } from "../api/client";
import { token } from "../api/token";
import { ActionButton } from "../ui/ActionButton";
import { Choice } from "../ui/Choice";
import { Failure } from "../ui/Failure";
import { PlayerName } from "../ui/PlayerName";
import { ShowMore } from "../ui/ShowMore";
import { useAction } from "../ui/useAction";
import { useLoad } from "../ui/useLoad";
import { usePaged } from "../ui/usePaged";

const INVITERS = [
  { value: "friends", name: "Friends" },
  { value: "anyone", name: "Anyone" },
  { value: "nobody", name: "Nobody" },
] as const;

function Blocks({ first }: { first: PlayerPage }) {
  const { items, ...end } = usePaged(first, (cursor) => me.blocks({ cursor }));
  const [freed, setFreed] = useState<string[]>([]);
  const blocked = items.filter(({ id }) => !freed.includes(id));
  const unblock = (id: string) => me.unblock(id).then(() => setFreed((old) => [...old, id]));
  return (
    <>
      <ul class="rows" aria-label="Blocked players" hidden={!blocked.length}>
        {blocked.map((player) => (
          <li key={player.id}>
            <span class="who">
              <PlayerName player={player} among={items} />
              <span class="soft">blocked</span>
            </span>
            <ActionButton
              look="small"
              label={`Unblock ${player.name}`}
              does={() => unblock(player.id)}
            >
              Unblock
            </ActionButton>
          </li>
        ))}
      </ul>
      <ShowMore {...end} />
    </>
  );
}

export function Company() {
  const load = useLoad(
    async () => (token.peek() ? Promise.all([me.get(), me.blocks()]) : null),
    [],
  );
  const [saved, setSaved] = useState<Player>();
  const action = useAction();
  const [player, blocks] = load.value ?? [];
  return (
    <section class="panel" aria-label="Invitations">
      <h2>Invitations</h2>
      {load.value !== undefined && (
        <Choice
          legend="Who can invite you to a race"
          options={INVITERS}
          value={(saved ?? player)?.invites ?? "friends"}
          onChange={(invites) => action.run(() => me.update({ invites }).then(setSaved))}
        />
      )}
      <Failure error={action.error ?? load.error} />
      <p class="soft">Friends are people you have raced. To block one, tap their name in a race.</p>
      {blocks && <Blocks first={blocks} />}
    </section>
  );
}
