import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Failure } from "./Failure";
import { Sheet } from "./Sheet";
import { useAction } from "./useAction";

/** The sheet can open under the finger, and the second tap of a pair must not answer it. */
const DOUBLE_TAP_MS = 500;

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
  const [armed, setArmed] = useState(false);
  useEffect(() => {
    const timer = setTimeout(setArmed, DOUBLE_TAP_MS, true);
    return () => clearTimeout(timer);
  }, []);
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
          aria-disabled={action.busy || !armed}
          onClick={() => armed && action.run(() => onYes().then(onClose))}
        >
          {yes}
        </button>
      </div>
    </Sheet>
  );
}
