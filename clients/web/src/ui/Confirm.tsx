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
  onNo?(): void;
  /** Also called after `onYes` has succeeded. */
  onClose(): void;
  /** Fields that refine the action. */
  options?: ComponentChildren;
  children: ComponentChildren;
}

/** Asks for confirmation of an irreversible action. */
export function Confirm({ title, yes, no, onYes, onNo, onClose, options, children }: Props) {
  const action = useAction();
  const enabled = useTapGuard();
  function decline() {
    if (!action.busy) onNo?.();
    onClose();
  }
  return (
    <Sheet title={title} onClose={decline}>
      <p class="breakable">{children}</p>
      {options}
      <ErrorMessage error={action.error} />
      <div class="actions">
        {/* Disabled while busy, since the request can no longer be cancelled. */}
        <button
          type="button"
          class="button"
          aria-disabled={action.busy}
          onClick={() => action.busy || decline()}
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
