import { useEffect, useState } from "preact/hooks";
import type { Player } from "pyramid-solitaire-client";
import { token } from "../api/token";
import { savedGames } from "../game/saved";
import { hasUnsentChanges } from "../game/state";
import { Confirm } from "../ui/Confirm";
import { ErrorMessage } from "../ui/ErrorMessage";
import { preventingDefault, TextField } from "../ui/fields";
import { isolateName, listOf } from "../ui/format";
import { showToast } from "../ui/toast";
import { useAction } from "../ui/useAction";
import { keyFromLink, parseKey } from "./deviceLink";
import { passkeysWork } from "./passkeys";
import {
  type Candidate,
  candidateOfKey,
  candidateOfPasskey,
  listBelongings,
  ownerOf,
  switchTo,
} from "./switching";

interface PlayerSwitch {
  candidate: Candidate;
  oldPlayer: Player;
  belongings: string[];
}

async function become(candidate: Candidate): Promise<void> {
  await switchTo(candidate);
  showToast(`You are now playing as ${isolateName(candidate.player.name)}.`);
}

function ConfirmSwitch(props: PlayerSwitch & { onClose(): void }) {
  const { candidate, oldPlayer, belongings, onClose } = props;
  return (
    <Confirm
      title="Switch player?"
      yes="Switch"
      no="Stay as I am"
      onYes={() => become(candidate)}
      onNo={() => candidate.decline?.().catch(showToast)}
      onClose={onClose}
    >
      This device would play as <bdi>{candidate.player.name}</bdi>. Without a recovery key, a
      passkey or another device, there is no way back to{" "}
      {listOf([isolateName(oldPlayer.name), ...belongings])}.
      {savedGames().some(hasUnsentChanges) &&
        " Unsent offline games will count for the new player."}
    </Confirm>
  );
}

/** Signs this device in with a passkey, a typed key or a device link. */
export function SignIn() {
  const [typed, setTyped] = useState("");
  const [pendingSwitch, setPendingSwitch] = useState<PlayerSwitch | null>(null);
  const action = useAction(showToast);

  const signIn = (find: () => Promise<Candidate>) =>
    action.run(async () => {
      const [candidate, oldPlayer] = await Promise.all([find(), ownerOf(token.peek())]);
      if (oldPlayer?.id === candidate.player.id) {
        await candidate.decline?.();
        return showToast(`You are already playing as ${isolateName(oldPlayer.name)}.`);
      }
      const belongings = oldPlayer ? await listBelongings() : [];
      if (oldPlayer && belongings.length) setPendingSwitch({ candidate, oldPlayer, belongings });
      else await become(candidate);
    });
  const signInWithKey = (key: string) => signIn(() => candidateOfKey(parseKey(key)));

  const linkKey = keyFromLink.value;
  useEffect(() => {
    if (linkKey === null) return;
    keyFromLink.value = null;
    // Put the key in the field, so that it can be submitted again if the server is down.
    setTyped(linkKey);
    signInWithKey(linkKey);
  }, [linkKey]);

  return (
    <form class="stack" onSubmit={preventingDefault(() => signInWithKey(typed))}>
      <div class="field-row">
        <TextField
          label="Have a key already?"
          placeholder="Paste it here"
          required
          value={typed}
          onChange={setTyped}
        />
        <button type="submit" class="button">
          Use key
        </button>
      </div>
      {passkeysWork() && (
        <button
          type="button"
          class="button"
          aria-disabled={action.busy}
          onClick={() => signIn(candidateOfPasskey)}
        >
          Sign in with a passkey
        </button>
      )}
      <ErrorMessage error={action.error} />
      {pendingSwitch && <ConfirmSwitch {...pendingSwitch} onClose={() => setPendingSwitch(null)} />}
    </form>
  );
}
