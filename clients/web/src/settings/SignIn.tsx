import { useEffect, useState } from "preact/hooks";
import type { Player } from "pyramid-solitaire-client";
import { Client, Refusal } from "pyramid-solitaire-client";
import { me, SERVICE } from "../api/client";
import { setToken, token } from "../api/token";
import { allKept } from "../game/kept";
import { PASS_MODES } from "../game/passes";
import { forgetGames } from "../game/sessions";
import { isUnsent } from "../game/state";
import { Confirm } from "../ui/Confirm";
import { Failure } from "../ui/Failure";
import { submitting, TextField } from "../ui/fields";
import { counted, quoted } from "../ui/format";
import { showToast } from "../ui/toast";
import { useAction } from "../ui/useAction";
import { keyIn, offeredKey } from "./deviceLink";
import { deviceName } from "./deviceName";
import { skipKeyTip } from "./KeyTip";

interface Swap {
  key: string;
  coming: Player;
  leaving: Player;
  games: number;
}

const isLink = (key: string) => key.startsWith("link_");
const clientWith = (token: string | null) => new Client(SERVICE, { token });

/** Null if the server does not know the key. Any other failure is thrown: it proves nothing. */
async function ownerOf(key: string | null): Promise<Player | null> {
  if (!key) return null;
  try {
    return await (isLink(key) ? clientWith(null).tokens.checkLink(key) : clientWith(key).me.get());
  } catch (error) {
    if (error instanceof Refusal && error.code === "unauthorized") return null;
    throw error;
  }
}

/** The device gets a token of its own, so that signing it out leaves the key whole. */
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

async function adopt(key: string, { name }: Player): Promise<void> {
  const own = await ownTokenFor(key);
  forgetGames((state) => !isUnsent(state));
  setToken(own);
  skipKeyTip();
  showToast(`You are now playing as ${quoted(name)}.`);
}

/** Makes this device another player's, from a typed key or from a device link. */
export function SignIn() {
  const [typed, setTyped] = useState("");
  const [swap, setSwap] = useState<Swap | null>(null);
  const action = useAction(showToast);

  async function signIn(key: string) {
    const [coming, leaving] = await Promise.all([ownerOf(key), ownerOf(token.peek())]);
    if (!coming) throw new Error("That key isn’t known here. It may have been removed.");
    if (leaving?.id === coming.id)
      return showToast(`You are already playing as ${quoted(coming.name)}.`);
    const stats = leaving && (await me.stats());
    const games = PASS_MODES.reduce((sum, passes) => sum + (stats?.[passes].played ?? 0), 0);
    if (leaving && games > 0) setSwap({ key, coming, leaving, games });
    else await adopt(key, coming);
  }

  const offered = offeredKey.value;
  useEffect(() => {
    if (offered === null) return;
    offeredKey.value = null;
    // Kept in the field, so that it can be tried again if the server is away.
    setTyped(offered);
    action.run(() => signIn(keyIn(offered)));
  }, [offered]);

  return (
    <form class="stack" onSubmit={submitting(() => action.run(() => signIn(keyIn(typed))))}>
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
      <Failure error={action.error} />
      {swap && (
        <Confirm
          title="Switch player?"
          yes="Switch"
          no="Stay as I am"
          onYes={() => adopt(swap.key, swap.coming)}
          onClose={() => setSwap(null)}
        >
          This device would play as <bdi>{swap.coming.name}</bdi>. Without a recovery key, there is
          no way back to <bdi>{swap.leaving.name}</bdi> and {counted(swap.games, "game")}.
          {allKept().some(isUnsent) &&
            " Games dealt offline that are not sent yet go with the device."}
        </Confirm>
      )}
    </form>
  );
}
