import type { ComponentChildren } from "preact";
import { showToast } from "./toast";
import { useAction } from "./useAction";

interface Props {
  /** Classes beside `button`. */
  look?: string;
  label?: string;
  does(): Promise<unknown>;
  children: ComponentChildren;
}

/** A button that makes a request. A second tap meanwhile does nothing, and a failure is a toast. */
export function ActionButton({ look = "", label, does, children }: Props) {
  const action = useAction(showToast);
  return (
    <button
      type="button"
      class={`button ${look}`}
      aria-label={label}
      aria-disabled={action.busy}
      onClick={() => action.run(does)}
    >
      {children}
    </button>
  );
}
