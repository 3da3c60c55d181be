import type { ComponentChildren } from "preact";
import { ErrorMessage } from "./ErrorMessage";
import { Sheet } from "./Sheet";
import { useAction } from "./useAction";
import { useTapGuard } from "./useTapGuard";

interface Props {
  title: string;
  yes: string;
  no: string;
  onYes(): Promise<unknown>;
  /** Also called after `onYes` has succeeded. */
  onClose(): void;
  children: ComponentChildren;
}

/** Asks for confirmation of an irreversible action. */
export function Confirm({ title, yes, no, onYes, onClose, children }: Props) {
  const action = useAction();
  const enabled = useTapGuard();
  return (
    <Sheet title={title} onClose={onClose}>
      <p>{children}</p>
      <ErrorMessage error={action.error} />
      <div class="actions">
        {/* Disabled while busy, since the request can no longer be cancelled. */}
        <button
          type="button"
          class="button"
          aria-disabled={action.busy}
          onClick={() => action.busy || onClose()}
        >
          {no}
        </button>
        <button
          type="button"
          class="button primary"
          aria-disabled={action.busy || !enabled}
          onClick={() => enabled && action.run(() => onYes().then(onClose))}
        >
          {yes}
        </button>
      </div>
    </Sheet>
  );
}
