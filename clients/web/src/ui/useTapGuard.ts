import { useEffect, useState } from "preact/hooks";

const DOUBLE_TAP_MS = 500;

/** False at first: a sheet can open under the finger, and must ignore a double tap's second tap. */
export function useTapGuard(): boolean {
  const [enabled, setEnabled] = useState(false);
  useEffect(() => {
    const timer = setTimeout(setEnabled, DOUBLE_TAP_MS, true);
    return () => clearTimeout(timer);
  }, []);
  return enabled;
}
