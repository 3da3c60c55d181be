import type { ComponentChildren } from "preact";
import { Refusal } from "pyramid-solitaire-client";
import { at } from "../browser/address";
import { Fan } from "../cards/Fan";
import { Empty } from "./Empty";
import { inWords } from "./Failure";
import type { Load } from "./useLoad";

export function Loading({ text = "Loading…" }: { text?: string }) {
  return (
    <div class="empty loading" role="status">
      <Fan cards={[null, null, null]} />
      <p>{text}</p>
    </div>
  );
}

export function LoadFailure({ error, reload }: { error: Error; reload(): void }) {
  const lasting = error instanceof Refusal && !error.passing;
  return (
    <div role="alert">
      <Empty text={inWords(error) + (lasting ? "" : " We’ll keep trying.")}>
        {lasting ? (
          <a class="button primary" href={at("/")}>
            Play a game
          </a>
        ) : (
          <button type="button" class="button primary" onClick={reload}>
            Try now
          </button>
        )}
      </Empty>
    </div>
  );
}

/** The loading state, the error state, or `children` with the value. */
export function Loaded<T>({
  load,
  children,
}: {
  load: Load<T>;
  children(value: T): ComponentChildren;
}) {
  if (load.error) return <LoadFailure error={load.error} reload={load.reload} />;
  return load.value === undefined ? <Loading /> : children(load.value);
}
