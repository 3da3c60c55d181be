import type { ComponentChildren } from "preact";
import { Failure } from "./Failure";
import { Sheet } from "./Sheet";
import { useAction } from "./useAction";

interface Props {
  title: string;
  yes: string;
  no: string;
  onYes(): Promise<unknown>;
  /** Also called after `onYes` has succeeded. */
  onClose(): void;
  children: ComponentChildren;
}

/** Asks before something that cannot be taken back. */
export function Confirm({ title, yes, no, onYes, onClose, children }: Props) {
  const action = useAction();
  return (
    <Sheet title={title} onClose={onClose}>
      <p>{children}</p>
      <Failure error={action.error} />
      <div class="actions">
        {/* Once the request is on its way, no button can promise that nothing happens. */}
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
          aria-disabled={action.busy}
          onClick={() => action.run(() => onYes().then(onClose))}
        >
          {yes}
        </button>
      </div>
    </Sheet>
  );
}
