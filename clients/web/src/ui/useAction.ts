import { useRef, useState } from "preact/hooks";
import { coverLastTap } from "./TapShield";

export interface Action {
  busy: boolean;
  error: Error | null;
  run(task: () => Promise<unknown>): Promise<void>;
}

/** Tracks the busy state and error of an async action. `run` does nothing while one is running. */
export function useAction(onError?: (error: Error) => void): Action {
  const running = useRef(false);
  const [state, setState] = useState({ busy: false, error: null as Error | null });
  return {
    ...state,
    async run(task) {
      if (running.current) return;
      running.current = true;
      setState({ busy: true, error: null });
      let error: Error | null = null;
      try {
        await task();
      } catch (thrown) {
        error = thrown as Error;
        onError?.(error);
      }
      coverLastTap();
      running.current = false;
      setState({ busy: false, error });
    },
  };
}
