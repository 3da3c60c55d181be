import { useEffect, useState } from "preact/hooks";
import { readHistoryState, writeHistoryState } from "../browser/history";
import { useAction } from "./useAction";

interface Paged<T> {
  items: T[];
  next: string | null;
}

/**
 * A list that starts as `first` and grows by a page each time `more` is called. Back and Reload
 * restore its length. Lists on the same page each need their own `name`.
 */
export function usePaged<T>(
  first: Paged<T>,
  fetchPage: (cursor: string) => Promise<Paged<T>>,
  name = "list",
) {
  const [{ items, next }, setList] = useState(first);
  const { error, run } = useAction();
  async function growTo(length: number) {
    let list = { items, next };
    while (list.next !== null && list.items.length < length) {
      const page = await fetchPage(list.next);
      list = { items: [...list.items, ...page.items], next: page.next };
    }
    setList(list);
    return list.items.length;
  }
  const extend = async () => writeHistoryState(name, await growTo(items.length + 1));
  useEffect(() => void run(() => growTo(Number(readHistoryState(name) ?? 0))), []);
  return { items, error, more: next === null ? null : () => run(extend) };
}
