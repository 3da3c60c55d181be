import { useState } from "preact/hooks";
import type { DeviceLink, IssuedToken, Token } from "pyramid-solitaire-client";
import { tokens } from "../api/client";
import { clearCookie } from "../api/cookie";
import { signOutWith, token } from "../api/token";
import { savedGames } from "../game/saved";
import { deleteSavedGames } from "../game/session-manager";
import { hasUnsentChanges } from "../game/state";
import { Confirm } from "../ui/Confirm";
import { ErrorMessage } from "../ui/ErrorMessage";
import { localDay, localTimeOfDay } from "../ui/format";
import { QrCode } from "../ui/QrCode";
import { CopyField, LocalLinkNote } from "../ui/Share";
import { Sheet } from "../ui/Sheet";
import { showToast } from "../ui/toast";
import { useAction } from "../ui/useAction";
import { useLoad } from "../ui/useLoad";
import { AppKeyButton, describeScopes } from "./AppKey";
import { deviceLink } from "./deviceLink";
import { disableRecoveryKeyTip } from "./RecoveryKeyTip";
import { SignIn } from "./SignIn";

const RECOVERY_LABEL = "Recovery key";

function IssuedKeySheet({
  issued,
  onClose,
}: {
  issued: IssuedToken | DeviceLink;
  onClose(): void;
}) {
  return "link" in issued ? (
    <Sheet title="Add a device" onClose={onClose}>
      <div class="stack two-columns">
        <p>
          Scan this with the other device, or open the link there. It works once, until{" "}
          {localTimeOfDay(issued.expires_at)}, and whoever uses it can play as you.
        </p>
        <QrCode text={deviceLink(issued.link)} label="QR code of the device link" />
        <CopyField label="Device link" text={deviceLink(issued.link)} />
        <LocalLinkNote />
      </div>
    </Sheet>
  ) : (
    <Sheet title="Your recovery key" onClose={onClose}>
      <p>
        Keep it somewhere safe: it is shown only now. Paste it into Settings on any device to get
        your games back.
      </p>
      <CopyField label="Recovery key" text={issued.token} />
    </Sheet>
  );
}

/** Revokes this device's token, unless that is the recovery key itself, which must keep working. */
async function signOut(own: Token): Promise<void> {
  await signOutWith(async () => {
    await clearCookie();
    if (own.label !== RECOVERY_LABEL) await tokens.revoke(own.id);
  });
  deleteSavedGames();
  showToast("You have signed out.");
}

function SignOut({ keys, own, onClose }: { keys: Token[]; own: Token; onClose(): void }) {
  const isOnlyKey =
    keys.filter(({ scopes }) => scopes.includes("manage")).length === 1 &&
    own.label !== RECOVERY_LABEL;
  return (
    <Confirm
      title="Sign out of this device?"
      yes="Sign out"
      no="Stay signed in"
      onYes={() => signOut(own)}
      onClose={onClose}
    >
      {isOnlyKey
        ? "This is your only key. Without a recovery key, there is no way back to your games."
        : "To come back, you need a recovery key or a link from another device."}
      {savedGames().some(hasUnsentChanges) &&
        " Moves and games that have not been sent yet will be lost."}
    </Confirm>
  );
}

export function Devices() {
  const action = useAction();
  const [issued, setIssued] = useState<IssuedToken | DeviceLink | null>(null);
  const [removing, setRemoving] = useState<Token | null>(null);
  const keys = useLoad(
    async () => (token.peek() ? (await tokens.list({ limit: 200 })).items : []),
    [token.value],
  );
  const addDevice = () => action.run(() => tokens.createLink().then(setIssued));
  const makeKey = () =>
    action.run(() =>
      tokens.create({ label: RECOVERY_LABEL }).then(setIssued).then(disableRecoveryKeyTip),
    );
  function closeIssued() {
    setIssued(null);
    keys.reload();
  }
  const nameOf = ({ current, label, scopes }: Token) =>
    current ? "This device" : (label ?? (scopes.includes("manage") ? "First device" : "An app"));

  return (
    <section class="panel" aria-label="Devices">
      <h2>Devices</h2>
      <p class="muted">
        There is no account. Your games belong to a key in this browser, and each device gets its
        own.
      </p>
      <div class="actions">
        <button type="button" class="button primary" onClick={addDevice}>
          Add a device
        </button>
        <button type="button" class="button" onClick={makeKey}>
          Make a recovery key
        </button>
        <AppKeyButton onCreated={keys.reload} />
      </div>
      <ErrorMessage error={action.error ?? keys.error} />
      {Boolean(keys.value?.length) && (
        <ul class="rows" aria-label="Keys">
          {keys.value?.map((key) => (
            <li key={key.id}>
              <span class="row-main">
                <bdi class="truncated">{nameOf(key)}</bdi>
                <span class="muted">
                  since {localDay(key.created_at)}
                  {!key.scopes.includes("manage") && ` · ${describeScopes(key)}`}
                </span>
              </span>
              <button
                type="button"
                class="button small"
                aria-label={key.current ? undefined : `Remove ${nameOf(key)}`}
                onClick={() => setRemoving(key)}
              >
                {key.current ? "Sign out" : "Remove"}
              </button>
            </li>
          ))}
        </ul>
      )}
      <SignIn />
      {issued && <IssuedKeySheet issued={issued} onClose={closeIssued} />}
      {removing?.current && (
        <SignOut keys={keys.value ?? []} own={removing} onClose={() => setRemoving(null)} />
      )}
      {removing && !removing.current && (
        <Confirm
          title="Remove this key?"
          yes="Remove"
          no="Keep it"
          onYes={() => tokens.revoke(removing.id).then(keys.reload)}
          onClose={() => setRemoving(null)}
        >
          Any device or app that uses it is signed out.
        </Confirm>
      )}
    </section>
  );
}
