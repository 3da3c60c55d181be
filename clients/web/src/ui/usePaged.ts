import { useEffect, useState } from "preact/hooks";
import { note, recalled } from "../browser/entry";
import { useAction } from "./useAction";

interface Paged<T> {
  items: T[];
  next: string | null;
}

/**
 * A list that starts as `first` and grows by a page each time `more` is called. After Back or a
 * reload, it grows again to the length it had. A page with several lists gives each a name.
 */
export function usePaged<T>(
  first: Paged<T>,
  pageAfter: (cursor: string) => Promise<Paged<T>>,
  name = "list",
) {
  const [{ items, next }, setList] = useState(first);
  const { error, run } = useAction();
  async function growTo(length: number) {
    let list = { items, next };
    while (list.next !== null && list.items.length < length) {
      const page = await pageAfter(list.next);
      list = { items: [...list.items, ...page.items], next: page.next };
    }
    setList(list);
    return list.items.length;
  }
  const extend = async () => note(name, await growTo(items.length + 1));
  useEffect(() => void run(() => growTo(Number(recalled(name) ?? 0))), []);
  return { items, error, more: next === null ? null : () => run(extend) };
}
