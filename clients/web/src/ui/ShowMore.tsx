import { useLayoutEffect, useRef } from "preact/hooks";
import { Failure } from "./Failure";

/** The end of a list from `usePaged`. */
export function ShowMore({ more, error }: { more: (() => void) | null; error: Error | null }) {
  const pressed = useRef(false);
  const end = useRef<HTMLParagraphElement>(null);
  useLayoutEffect(() => {
    // The button had the focus, and has gone.
    if (document.activeElement === document.body) end.current?.focus({ preventScroll: true });
  }, [more === null]);
  function press() {
    pressed.current = true;
    more?.();
  }
  return (
    <>
      <Failure error={error} />
      {more && (
        <button type="button" class="button" onClick={press}>
          Show more
        </button>
      )}
      {!more && pressed.current && (
        <p ref={end} class="soft" tabIndex={-1}>
          That’s the whole list.
        </p>
      )}
    </>
  );
}
