import type { ComponentChildren } from "preact";
import { Refusal } from "pyramid-solitaire-client";
import { withSubPath } from "../browser/address";
import { Fan } from "../cards/Fan";
import { Empty } from "./Empty";
import { describeError } from "./ErrorMessage";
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
  const permanent = error instanceof Refusal && !error.passing;
  return (
    <div role="alert">
      <Empty text={describeError(error) + (permanent ? "" : " We’ll keep trying.")}>
        {permanent ? (
          <a class="button primary" href={withSubPath("/")}>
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
