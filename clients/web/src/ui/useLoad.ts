import { useEffect, useState } from "preact/hooks";
import { Refusal } from "pyramid-solitaire-client";

export interface Load<T> {
  /** Undefined until loaded. The old value stays during a `reload`. */
  value: T | undefined;
  error: Error | null;
  reload(): void;
}

const MAX_RETRY_MS = 15_000;

/** Fetches when `inputs` change, and retries temporary errors with backoff. */
export function useLoad<T>(fetcher: () => Promise<T>, inputs: readonly unknown[]): Load<T> {
  const key = JSON.stringify(inputs);
  const [state, setState] = useState<{ key: string; value?: T; error?: Error }>({ key });
  const [reloads, setReloads] = useState(0);

  useEffect(() => {
    let active = true;
    let retry: ReturnType<typeof setTimeout>;
    async function attempt(waitMs: number) {
      try {
        const value = await fetcher();
        if (active) setState({ key, value });
      } catch (error) {
        if (!active) return;
        setState({ key, error: error as Error });
        if (!(error instanceof Refusal && error.passing)) return;
        const next = Math.min(waitMs * 2, MAX_RETRY_MS);
        retry = setTimeout(attempt, Math.max(waitMs, error.retryAfterMs), next);
      }
    }
    attempt(1000);
    return () => {
      active = false;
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
