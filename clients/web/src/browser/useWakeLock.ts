import { useEffect } from "preact/hooks";

/** False over plain HTTP, except on localhost: browsers give the API to secure pages only. */
export const canKeepAwake = "wakeLock" in navigator;

/** Keeps the screen on while `wanted`, for someone who waits or watches without touching it. */
export function useWakeLock(wanted: boolean): void {
  useEffect(() => {
    if (!(wanted && canKeepAwake)) return;
    let lock: Promise<WakeLockSentinel | null> | undefined;
    const release = () => lock?.then((held) => held?.release());
    const request = () => {
      release();
      // A browser may refuse, as on a low battery.
      if (!document.hidden) lock = navigator.wakeLock.request("screen").catch(() => null);
    };
    request();
    // The browser drops the lock when the tab is hidden. Safari may want a tap before it gives one.
    const retry = async () => (await lock) || request();
    document.addEventListener("visibilitychange", request);
    document.addEventListener("click", retry);
    return () => {
      document.removeEventListener("visibilitychange", request);
      document.removeEventListener("click", retry);
      release();
    };
  }, [wanted]);
}
