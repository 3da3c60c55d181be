import { useEffect, useRef } from "preact/hooks";
import { useLoad } from "./useLoad";

/** The latest that could be fetched. It is fetched again when `inputs` change, and now and then. */
export function useFresh<T>(
  fetcher: () => Promise<T>,
  inputs: readonly unknown[],
  everyMs?: number,
): T | undefined {
  const load = useLoad(fetcher, inputs);
  const latest = useRef<T>(undefined);
  latest.current = load.value ?? latest.current;
  useEffect(() => {
    if (!everyMs) return;
    const timer = setInterval(() => document.hidden || load.reload(), everyMs);
    return () => clearInterval(timer);
  }, [everyMs]);
  return latest.current;
}
