/** Small pieces that the console's sections share. */
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { useRoute } from "preact-iso";
import { useAddress, withSubPath } from "../browser/address";
import { preventingDefault, TextField } from "../ui/fields";

/** The server's lists stop at this many. */
const MAX_LISTED = 200;

export const adminUrl = (...parts: string[]): string =>
  withSubPath(["/admin", ...parts.filter(Boolean)].join("/"));

export function Panel({ title, children }: { title: string; children: ComponentChildren }) {
  return (
    <section class="panel" aria-label={title}>
      <h2>{title}</h2>
      {children}
    </section>
  );
}

interface ListProps<T> {
  label: string;
  items: readonly T[];
  /** Shown in place of an empty list. */
  none: string;
  children(item: T): ComponentChildren;
}

export function List<T>({ label, items, none, children }: ListProps<T>) {
  if (!items.length) return <p class="muted">{none}</p>;
  return (
    <>
      <ul class="rows" aria-label={label}>
        {items.map(children)}
      </ul>
      {items.length === MAX_LISTED && <p class="muted">These are the newest {MAX_LISTED}.</p>}
    </>
  );
}

export function NameLink({ to, id, name }: { to: "players" | "clubs"; id: string; name: string }) {
  return (
    <a href={adminUrl(to, id)}>
      <bdi>{name}</bdi>
    </a>
  );
}

/** A tag for each of the labels that is true. */
export function Tags({ of }: { of: Record<string, boolean> }) {
  const labels = Object.keys(of).filter((label) => of[label]);
  return (
    <>
      {labels.map((label) => (
        <span key={label}>
          {" "}
          <span class="tag">{label}</span>
        </span>
      ))}
    </>
  );
}

/** The search is kept in the URL, so that Back returns to its results. */
export const useSearch = (): string => useRoute().query.name ?? "";

export function SearchForm() {
  const { path, route } = useAddress();
  const searched = useSearch();
  const [typed, setTyped] = useState(searched);
  useLayoutEffect(() => setTyped(searched), [searched]);
  const name = /\/(?:player|clubs)\/(\w+)/.exec(typed)?.[1] ?? typed.trim();
  const search = () => route(`${path}?name=${encodeURIComponent(name)}`, true);
  return (
    <form class="field-row" onSubmit={preventingDefault(search)}>
      <TextField label="Name, id or link" value={typed} onChange={setTyped} />
      <button type="submit" class="button primary">
        Search
      </button>
    </form>
  );
}
