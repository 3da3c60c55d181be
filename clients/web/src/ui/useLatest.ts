import { useEffect, useRef } from "preact/hooks";
import { useLoad } from "./useLoad";

/** Like `useLoad`, but keeps the last value through refetches and errors, and can poll. */
export function useLatest<T>(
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
