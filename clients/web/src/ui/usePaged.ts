import { useState } from "preact/hooks";
import { useAction } from "./useAction";

interface Paged<T> {
  items: T[];
  next: string | null;
}

/** A list that starts as `first` and grows by a page each time `more` is called. */
export function usePaged<T>(first: Paged<T>, pageAfter: (cursor: string) => Promise<Paged<T>>) {
  const [{ items, next }, setList] = useState(first);
  const { error, run } = useAction();
  const extend = async (cursor: string) => {
    const page = await pageAfter(cursor);
    setList({ items: [...items, ...page.items], next: page.next });
  };
  return { items, error, more: next === null ? null : () => run(() => extend(next)) };
}
