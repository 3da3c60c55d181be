import { effect } from "@preact/signals";
import { down } from "../api/client";
import { token } from "../api/token";
import { at } from "../browser/address";
import { topUpDeals } from "../game/offline";

/** The first game has the network to itself until then. */
const SETTLED_MS = 2500;

/** Keeps the app and some deals on the device. Plain HTTP has no service worker, only the deals. */
export function prepareForOffline(): void {
  setTimeout(() => {
    if (import.meta.env.PROD) navigator.serviceWorker?.register(at("/sw.js")).catch(() => {});
    effect(() => void (token.value && !down.value && topUpDeals().catch(() => {})));
  }, SETTLED_MS);
}
