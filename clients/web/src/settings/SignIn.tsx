import { useEffect, useState } from "preact/hooks";
import type { Player } from "pyramid-solitaire-client";
import { Client, Refusal } from "pyramid-solitaire-client";
import { me, SERVICE_URL } from "../api/client";
import { setToken, token } from "../api/token";
import { PASS_MODES } from "../game/passes";
import { savedGames } from "../game/saved";
import { deleteSavedGames } from "../game/session-manager";
import { hasUnsentChanges } from "../game/state";
import { Confirm } from "../ui/Confirm";
import { ErrorMessage } from "../ui/ErrorMessage";
import { preventingDefault, TextField } from "../ui/fields";
import { isolateName, pluralize } from "../ui/format";
import { showToast } from "../ui/toast";
import { useAction } from "../ui/useAction";
import { keyFromLink, parseKey } from "./deviceLink";
import { deviceName } from "./deviceName";
import { disableRecoveryKeyTip } from "./RecoveryKeyTip";

interface PlayerSwitch {
  key: string;
  newPlayer: Player;
  oldPlayer: Player;
  games: number;
}

const isLink = (key: string) => key.startsWith("link_");
const clientWith = (token: string | null) => new Client(SERVICE_URL, { token });

/** Returns null if the server rejects the key. Throws on other errors, which say nothing of it. */
async function ownerOf(key: string | null): Promise<Player | null> {
  if (!key) return null;
  try {
    return await (isLink(key) ? clientWith(null).tokens.checkLink(key) : clientWith(key).me.get());
  } catch (error) {
    if (error instanceof Refusal && error.code === "unauthorized") return null;
    throw error;
  }
}

/** Creates a token for this device, so that signing out here does not revoke the key. */
async function ownTokenFor(key: string): Promise<string> {
  const label = deviceName();
  if (isLink(key)) return (await clientWith(null).tokens.useLink({ link: key, label })).token;
  try {
    return (await clientWith(key).tokens.create({ label })).token;
  } catch (error) {
    if (error instanceof Refusal && error.code === "limit_reached") return key;
    throw error;
  }
}

async function switchPlayer(key: string, { name }: Player): Promise<void> {
  const own = await ownTokenFor(key);
  deleteSavedGames((state) => !hasUnsentChanges(state));
  setToken(own);
  disableRecoveryKeyTip();
  showToast(`You are now playing as ${isolateName(name)}.`);
}

/** Signs this device in with a typed key or a device link. */
export function SignIn() {
  const [typed, setTyped] = useState("");
  const [pendingSwitch, setPendingSwitch] = useState<PlayerSwitch | null>(null);
  const action = useAction(showToast);

  async function signIn(key: string) {
    const [newPlayer, oldPlayer] = await Promise.all([ownerOf(key), ownerOf(token.peek())]);
    if (!newPlayer)
      throw new Error("That key isn’t valid on this server. It may have been removed.");
    if (oldPlayer?.id === newPlayer.id)
      return showToast(`You are already playing as ${isolateName(newPlayer.name)}.`);
    const stats = oldPlayer && (await me.stats());
    const games = PASS_MODES.reduce((sum, passes) => sum + (stats?.[passes].played ?? 0), 0);
    if (oldPlayer && games > 0) setPendingSwitch({ key, newPlayer, oldPlayer, games });
    else await switchPlayer(key, newPlayer);
  }

  const linkKey = keyFromLink.value;
  useEffect(() => {
    if (linkKey === null) return;
    keyFromLink.value = null;
    // Put the key in the field, so that it can be submitted again if the server is down.
    setTyped(linkKey);
    action.run(() => signIn(parseKey(linkKey)));
  }, [linkKey]);

  return (
    <form
      class="stack"
      onSubmit={preventingDefault(() => action.run(() => signIn(parseKey(typed))))}
    >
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
      <ErrorMessage error={action.error} />
      {pendingSwitch && (
        <Confirm
          title="Switch player?"
          yes="Switch"
          no="Stay as I am"
          onYes={() => switchPlayer(pendingSwitch.key, pendingSwitch.newPlayer)}
          onClose={() => setPendingSwitch(null)}
        >
          This device would play as <bdi>{pendingSwitch.newPlayer.name}</bdi>. Without a recovery
          key, there is no way back to <bdi>{pendingSwitch.oldPlayer.name}</bdi> and{" "}
          {pluralize(pendingSwitch.games, "game")}.
          {savedGames().some(hasUnsentChanges) &&
            " Unsent offline games will count for the new player."}
        </Confirm>
      )}
    </form>
  );
}
