import { useEffect, useRef } from "preact/hooks";

/** Single-letter keys, except while a field or a dialog has the keyboard. */
export function useShortcuts(keys: Record<string, (() => void) | undefined>): void {
  const latest = useRef(keys);
  latest.current = keys;
  useEffect(() => {
    const onKey = (event: KeyboardEvent) => {
      if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
      if ((event.target as Element).closest("input, select, textarea, dialog")) return;
      // A layout with no Latin letters goes by where the key is.
      const letter = /^[^\p{ASCII}]+$/u.test(event.key) ? event.code.replace("Key", "") : event.key;
      latest.current[letter.toLowerCase()]?.();
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);
}
