import { Failure } from "./Failure";

/** The end of a list from `usePaged`. */
export function ShowMore({ more, error }: { more: (() => void) | null; error: Error | null }) {
  return (
    <>
      <Failure error={error} />
      {more && (
        <button type="button" class="button" onClick={more}>
          Show more
        </button>
      )}
    </>
  );
}
