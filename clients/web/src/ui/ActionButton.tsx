import type { ComponentChildren } from "preact";
import { showToast } from "./toast";
import { useAction } from "./useAction";

interface Props {
  /** CSS classes in addition to `button`. */
  variant?: string;
  label?: string;
  onClick(): Promise<unknown>;
  children: ComponentChildren;
}

/** A button for an async action. It ignores presses while busy, and shows errors as a toast. */
export function ActionButton({ variant = "", label, onClick, children }: Props) {
  const action = useAction(showToast);
  return (
    <button
      type="button"
      class={`button ${variant}`}
      aria-label={label}
      aria-disabled={action.busy}
      onClick={() => action.run(onClick)}
    >
      {children}
    </button>
  );
}
