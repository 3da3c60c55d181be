import { useMemo } from "preact/hooks";
import { at } from "../browser/address";
import { readStored, writeStored } from "../browser/storage";

const KEY = "pyramid.key-tip.v1";

/** For someone who has a key already. */
export const skipKeyTip = (): void => writeStored(KEY, "none");

/** Shown with the first result that is worth keeping, and with no other. */
export function KeyTip({ result }: { result: string }) {
  const isFirst = useMemo(() => {
    if (readStored(KEY) === null) writeStored(KEY, result);
    return readStored(KEY) === result;
  }, [result]);
  return isFirst ? (
    <p class="soft">
      Only this browser knows you. <a href={at("/settings")}>Make a recovery key</a>
    </p>
  ) : null;
}
