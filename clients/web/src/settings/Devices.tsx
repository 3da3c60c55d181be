import { useState } from "preact/hooks";
import { me } from "../api/routes";
import { token } from "../api/token";
import type { IssuedToken, Token } from "../api/types";
import { Confirm } from "../ui/Confirm";
import { Failure } from "../ui/Failure";
import { localDay } from "../ui/format";
import { QrCode } from "../ui/QrCode";
import { CopyField } from "../ui/Share";
import { Sheet } from "../ui/Sheet";
import { useAction } from "../ui/useAction";
import { useLoad } from "../ui/useLoad";
import { deviceLink } from "./deviceLink";
import { SignIn } from "./SignIn";

const DEVICE = "Added device";
const RECOVERY = "Recovery key";

function Issued({ issued, onClose }: { issued: IssuedToken; onClose(): void }) {
  const link = deviceLink(issued.token);
  return issued.label === DEVICE ? (
    <Sheet title="Add a device" onClose={onClose}>
      <div class="stack paired">
        {" "}
        <p>
          Scan this with the other device, or open the link there. Whoever has it can play as you.
        </p>
        <QrCode text={link} label="QR code of the device link" />
        <CopyField label="Device link" text={link} />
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

export function Devices() {
  const action = useAction();
  const [issued, setIssued] = useState<IssuedToken | null>(null);
  const [removing, setRemoving] = useState<Token | null>(null);
  const keys = useLoad(async () => (token.peek() ? (await me.tokens()).items : []), [token.value]);
  const issue = (label: string) => () =>
    action.run(() => me.issueToken(label).then(setIssued).then(keys.reload));
  const nameOf = ({ current, label }: Token) =>
    current ? "This device" : (label ?? "First device");

  return (
    <section class="panel" aria-label="Devices">
      <h2>Devices</h2>
      <p class="soft">
        There is no account. Your games belong to a key in this browser, and each device gets its
        own.
      </p>
      <div class="actions">
        <button type="button" class="button primary" onClick={issue(DEVICE)}>
          Add a device
        </button>
        <button type="button" class="button" onClick={issue(RECOVERY)}>
          Make a recovery key
        </button>
      </div>
      <Failure error={action.error ?? keys.error} />
      {Boolean(keys.value?.length) && (
        <ul class="rows" aria-label="Keys">
          {keys.value?.map((key) => (
            <li key={key.id}>
              <span class="who">
                <bdi class="clipped">{nameOf(key)}</bdi>
                <span class="soft">since {localDay(key.created_at)}</span>
              </span>
              {!key.current && (
                <button
                  type="button"
                  class="button small"
                  aria-label={`Remove ${nameOf(key)}`}
                  onClick={() => setRemoving(key)}
                >
                  Remove
                </button>
              )}
            </li>
          ))}
        </ul>
      )}
      <SignIn />
      {issued && <Issued issued={issued} onClose={() => setIssued(null)} />}
      {removing && (
        <Confirm
          title="Remove this key?"
          yes="Remove"
          no="Keep it"
          onYes={() => me.revokeToken(removing.id).then(keys.reload)}
          onClose={() => setRemoving(null)}
        >
          Any device that uses it is signed out.
        </Confirm>
      )}
    </section>
  );
}
