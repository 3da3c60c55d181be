import { useEffect, useState } from "preact/hooks";
import { serverNow } from "../api/client";

/** The server's time. The component renders again each time it has moved on a little. */
export function useNow(everyMs = 250): number {
  const [, setTick] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setTick((tick) => tick + 1), everyMs);
    return () => clearInterval(timer);
  }, [everyMs]);
  return serverNow();
}
