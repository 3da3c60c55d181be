import { useEffect, useState } from "preact/hooks";
import { serverNow } from "../api/client";

/** Returns the server's time, and re-renders the component every `everyMs`. */
export function useNow(everyMs = 250): number {
  const [, setTick] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setTick((tick) => tick + 1), everyMs);
    return () => clearInterval(timer);
  }, [everyMs]);
  return serverNow();
}
