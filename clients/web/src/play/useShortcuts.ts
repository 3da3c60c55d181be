import { useEffect, useRef } from "preact/hooks";

/** Binds single-letter shortcuts, which are ignored while a field or dialog has the focus. */
export function useShortcuts(keys: Record<string, (() => void) | undefined>): void {
  const latest = useRef(keys);
  latest.current = keys;
  useEffect(() => {
    const onKey = (event: KeyboardEvent) => {
      if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
      if ((event.target as Element).closest("input, select, textarea, dialog")) return;
      // On a non-Latin keyboard layout, use the key's physical position.
      const letter = /^[^\p{ASCII}]+$/u.test(event.key) ? event.code.replace("Key", "") : event.key;
      latest.current[letter.toLowerCase()]?.();
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);
}
