import { useEffect, useState } from "preact/hooks";
import { DOUBLE_TAP_MS } from "./TapShield";

/** False at first: for what appears by itself, or must not be tapped before it has been read. */
export function useTapGuard(): boolean {
  const [enabled, setEnabled] = useState(false);
  useEffect(() => {
    const timer = setTimeout(setEnabled, DOUBLE_TAP_MS, true);
    return () => clearTimeout(timer);
  }, []);
  return enabled;
}
