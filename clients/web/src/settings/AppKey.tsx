import { useState } from "preact/hooks";
import type { Token } from "pyramid-solitaire-client";
import { tokens } from "../api/client";
import { Choice } from "../ui/Choice";
import { ErrorMessage } from "../ui/ErrorMessage";
import { preventingDefault, TextField } from "../ui/fields";
import { CopyField } from "../ui/Share";
import { Sheet } from "../ui/Sheet";
import { useAction } from "../ui/useAction";

const SCOPES = [
  { value: "read", name: "Read only", note: "a chat bot, an overlay" },
  { value: "play", name: "Read and play", note: "another client" },
] as const;

export const describeScopes = ({ scopes }: Token): string =>
  scopes.includes("play") ? "can read and play" : "read-only";

function AppKeySheet({ onCreated, onClose }: { onCreated(): void; onClose(): void }) {
  const [label, setLabel] = useState("");
  const [scope, setScope] = useState<(typeof SCOPES)[number]["value"]>("read");
  const [secret, setSecret] = useState("");
  const action = useAction();
  async function create() {
    setSecret((await tokens.create({ label: label.trim() || "An app", scopes: [scope] })).token);
    onCreated();
  }
  return (
    <Sheet title="A key for an app" onClose={onClose}>
      {secret ? (
        <>
          <p>Give it to the app now: it is shown only this once.</p>
          <CopyField label="Key" text={secret} />
        </>
      ) : (
        <form class="stack" onSubmit={preventingDefault(() => action.run(create))}>
          <TextField
            label="What it is for"
            placeholder="An app"
            value={label}
            onChange={setLabel}
          />
          <Choice legend="What it may do" options={SCOPES} value={scope} onChange={setScope} />
          <p class="muted">
            It sees your games, races and clubs. It can’t rename or delete you, make keys, or see a
            club’s invitation.
          </p>
          <ErrorMessage error={action.error} />
          <button type="submit" class="button primary" aria-disabled={action.busy}>
            Make the key
          </button>
        </form>
      )}
    </Sheet>
  );
}

export function AppKeyButton({ onCreated }: { onCreated(): void }) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <button type="button" class="button" onClick={() => setOpen(true)}>
        Make a key for an app
      </button>
      {open && <AppKeySheet onCreated={onCreated} onClose={() => setOpen(false)} />}
    </>
  );
}
