import { useEffect, useState } from "preact/hooks";
import { Refusal } from "pyramid-solitaire-client";

export interface Load<T> {
  /** Undefined until it is there. A reload keeps the old value meanwhile. */
  value: T | undefined;
  error: Error | null;
  reload(): void;
}

const LONGEST_WAIT_MS = 15_000;

/** Fetches when `inputs` change, and keeps trying through an outage. */
export function useLoad<T>(fetcher: () => Promise<T>, inputs: readonly unknown[]): Load<T> {
  const key = JSON.stringify(inputs);
  const [state, setState] = useState<{ key: string; value?: T; error?: Error }>({ key });
  const [reloads, setReloads] = useState(0);

  useEffect(() => {
    let wanted = true;
    let retry: ReturnType<typeof setTimeout>;
    async function attempt(waitMs: number) {
      try {
        const value = await fetcher();
        if (wanted) setState({ key, value });
      } catch (error) {
        if (!wanted) return;
        setState({ key, error: error as Error });
        if (!(error instanceof Refusal && error.passing)) return;
        const next = Math.min(waitMs * 2, LONGEST_WAIT_MS);
        retry = setTimeout(attempt, Math.max(waitMs, error.retryAfterMs), next);
      }
    }
    attempt(1000);
    return () => {
      wanted = false;
      clearTimeout(retry);
    };
  }, [key, reloads]);

  const current = state.key === key ? state : { value: undefined, error: undefined };
  return {
    value: current.value,
    error: current.error ?? null,
    reload: () => setReloads((count) => count + 1),
  };
}
